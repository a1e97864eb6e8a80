#include "validate/race_gated.h"

#include "base/allocate.h"
#include "state/doubt.h"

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

void suspect_race(const struct race *race)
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

static bool is_gated_except_by(const struct moment *moment, struct stamp gate)
{
    for (size_t i = 0; moment->after && i < moment->after->count; i++) {
        struct stamp stamp = moment->after->stamps[i];
        if (stamp.timeline != gate.timeline && stamp_is_closed_gate(stamp))
            return true;
    }
    return false;
}

enum verdict { STILL_OPEN, CLEARED, GUILTY };

/* A command that the host knows to be complete when it opens a gate comes before all that is behind the gate. */
static enum verdict judge(const struct race *race, struct stamp gate, bool is_cancelled)
{
    const struct moment *earlier = &race->earlier.moment, *later = &race->later.moment;
    bool holds_earlier = clock_has(earlier->after, gate), holds_later = clock_has(later->after, gate);
    bool is_held_otherwise = is_gated_except_by(earlier, gate) || is_gated_except_by(later, gate);
    if (!holds_earlier && !holds_later)
        return is_held_otherwise ? STILL_OPEN : CLEARED; /* its gate opened while it was being noted */
    if (is_cancelled || (holds_later && stamp_is_complete(earlier->stamp)) ||
        (holds_earlier && stamp_is_complete(later->stamp)))
        return CLEARED;
    return is_held_otherwise ? STILL_OPEN : gates_are_unseen() || in_doubt(DOUBT_ORDER) ? CLEARED : GUILTY;
}

void check_races_behind(struct call *call, struct stamp gate, bool is_cancelled)
{
    struct suspicion *lists[GUILTY + 1] = {0};
    if (!suspicion_count)
        return;
    lock_acquire(&lock);
    for (struct suspicion **link = &suspicions, *suspicion; (suspicion = *link);) {
        enum verdict verdict = judge(&suspicion->race, gate, is_cancelled);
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
