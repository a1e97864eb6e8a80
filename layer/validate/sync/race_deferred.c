/* Keeps conflicts between commands behind a user event, and decides them when that is set. */
#include "validate/sync/race_deferred.h"

#include "base/allocate.h"
#include "driver/unseen_effects.h"
#include "report/unchecked.h"

enum { MAX_DEFERRED_RACES = 1024 };

struct deferred_race {
    struct deferred_race *next;
    struct race race; /* owns its moments */
};

static struct lock lock;
static struct deferred_race *deferred_races; /* newest first */
static atomic_size_t deferred_race_count;

static void free_deferred_races(struct deferred_race *list)
{
    for (struct deferred_race *next; list; list = next) {
        next = list->next;
        moment_drop(&list->race.earlier.moment);
        moment_drop(&list->race.later.moment);
        free(list);
    }
}

void defer_race(const struct race *race)
{
    if (deferred_race_count >= MAX_DEFERRED_RACES)
        REPORT_UNCHECKED_ONCE("some races behind user events", "more than 1,024 pairs of commands were waiting");
    struct deferred_race *deferred_race =
        deferred_race_count < MAX_DEFERRED_RACES ? allocate(1, sizeof *deferred_race) : NULL;
    if (!deferred_race)
        return;
    deferred_race->race = *race;
    deferred_race->race.earlier.moment = moment_copy(&race->earlier.moment);
    deferred_race->race.later.moment = moment_copy(&race->later.moment);
    lock_acquire(&lock);
    deferred_race->next = deferred_races;
    deferred_races = deferred_race;
    deferred_race_count++;
    lock_release(&lock);
}

static bool is_other_than(struct stamp stamp, void *sequence)
{
    return stamp.sequence != sequence;
}

static bool is_blocked_except_by(const struct moment *moment, struct stamp user_event)
{
    return clock_find(moment->after, STAMP_UNSET_USER_EVENT, is_other_than, user_event.sequence).sequence;
}

enum decision { IS_UNDECIDED, IS_ORDERED, IS_RACE };

/* A command that the host knows to be complete when it sets a user event comes before all that is behind the user
 * event. */
static enum decision decide(const struct race *race, struct stamp user_event, bool is_cancelled)
{
    const struct moment *earlier = &race->earlier.moment, *later = &race->later.moment;
    bool holds_earlier = clock_has(earlier->after, user_event), holds_later = clock_has(later->after, user_event);
    bool is_held_otherwise = is_blocked_except_by(earlier, user_event) || is_blocked_except_by(later, user_event);
    if (!holds_earlier && !holds_later)
        return is_held_otherwise               ? IS_UNDECIDED
               : may_have_unseen(UNSEEN_ORDER) ? IS_ORDERED
                                               : IS_RACE; /* its user event was set while it was being noted */
    if (is_cancelled || (holds_later && stamp_is_complete(earlier->stamp)) ||
        (holds_earlier && stamp_is_complete(later->stamp)))
        return IS_ORDERED;
    return is_held_otherwise ? IS_UNDECIDED : may_have_unseen(UNSEEN_ORDER) ? IS_ORDERED : IS_RACE;
}

void check_races_behind(struct call *call, struct stamp user_event, bool is_cancelled)
{
    struct deferred_race *lists[IS_RACE + 1] = {0};
    if (!deferred_race_count)
        return;
    lock_acquire(&lock);
    for (struct deferred_race **link = &deferred_races, *deferred_race; (deferred_race = *link);) {
        enum decision decision = decide(&deferred_race->race, user_event, is_cancelled);
        if (decision == IS_UNDECIDED) {
            link = &deferred_race->next;
            continue;
        }
        *link = deferred_race->next;
        deferred_race_count--;
        deferred_race->next = lists[decision];
        lists[decision] = deferred_race;
    }
    lock_release(&lock);
    for (const struct deferred_race *deferred_race = lists[IS_RACE]; deferred_race; deferred_race = deferred_race->next)
        report_race(&deferred_race->race, call_site(call));
    free_deferred_races(lists[IS_RACE]);
    free_deferred_races(lists[IS_ORDERED]);
}
