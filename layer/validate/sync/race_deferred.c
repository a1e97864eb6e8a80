#include "validate/sync/race_deferred.h"

#include "base/allocate.h"
#include "driver/unseen_effects.h"

enum { MAX_SUSPICIONS = 1024 };

struct suspicion {
    struct suspicion *next;
    struct race race; /* owns its moments */
};

static struct lock lock;
static struct suspicion *suspicions; /* newest first */
static atomic_size_t suspicion_count;

static void free_suspicions(struct suspicion *list)
{
    for (struct suspicion *next; list; list = next) {
        next = list->next;
        moment_drop(&list->race.earlier.moment);
        moment_drop(&list->race.later.moment);
        free(list);
    }
}

void defer_race(const struct race *race)
{
    struct suspicion *suspicion = suspicion_count < MAX_SUSPICIONS ? allocate(1, sizeof *suspicion) : NULL;
    if (!suspicion)
        return;
    suspicion->race = *race;
    suspicion->race.earlier.moment = moment_copy(&race->earlier.moment);
    suspicion->race.later.moment = moment_copy(&race->later.moment);
    lock_acquire(&lock);
    suspicion->next = suspicions;
    suspicions = suspicion;
    suspicion_count++;
    lock_release(&lock);
}

static bool is_blocked_except_by(const struct moment *moment, struct stamp user_event)
{
    for (size_t i = 0; moment->after && i < moment->after->count; i++) {
        struct stamp stamp = moment->after->stamps[i];
        if (stamp.sequence != user_event.sequence && stamp_is_unset_user_event(stamp))
            return true;
    }
    return false;
}

enum verdict { STILL_OPEN, CLEARED, GUILTY };

/* A command that the host knows to be complete when it opens a user event comes before all that is behind the user
 * event. */
static enum verdict judge(const struct race *race, struct stamp user_event, bool is_cancelled)
{
    const struct moment *earlier = &race->earlier.moment, *later = &race->later.moment;
    bool holds_earlier = clock_has(earlier->after, user_event), holds_later = clock_has(later->after, user_event);
    bool is_held_otherwise = is_blocked_except_by(earlier, user_event) || is_blocked_except_by(later, user_event);
    if (!holds_earlier && !holds_later)
        return is_held_otherwise ? STILL_OPEN : CLEARED; /* its user event opened while it was being noted */
    if (is_cancelled || (holds_later && stamp_is_complete(earlier->stamp)) ||
        (holds_earlier && stamp_is_complete(later->stamp)))
        return CLEARED;
    return is_held_otherwise                                              ? STILL_OPEN
           : has_untracked_user_events() || may_have_unseen(UNSEEN_ORDER) ? CLEARED
                                                                          : GUILTY;
}

void check_races_behind(struct call *call, struct stamp user_event, bool is_cancelled)
{
    struct suspicion *lists[GUILTY + 1] = {0};
    if (!suspicion_count)
        return;
    lock_acquire(&lock);
    for (struct suspicion **link = &suspicions, *suspicion; (suspicion = *link);) {
        enum verdict verdict = judge(&suspicion->race, user_event, is_cancelled);
        if (verdict == STILL_OPEN) {
            link = &suspicion->next;
            continue;
        }
        *link = suspicion->next;
        suspicion_count--;
        suspicion->next = lists[verdict];
        lists[verdict] = suspicion;
    }
    lock_release(&lock);
    for (const struct suspicion *suspicion = lists[GUILTY]; suspicion; suspicion = suspicion->next)
        report_race(&suspicion->race, call_site(call));
    free_suspicions(lists[GUILTY]);
    free_suspicions(lists[CLEARED]);
}
