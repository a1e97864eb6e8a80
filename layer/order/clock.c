#include "order/clock.h"

#include "base/allocate.h"

/* Without a cap, n commands that each wait for a user event of their own would need memory of order n squared. */
enum { MAX_USER_EVENTS = 64 };

struct clock *clock_hold(struct clock *clock)
{
    if (clock)
        clock->holds++;
    return clock;
}

void clock_drop(struct clock *clock)
{
    if (clock && --clock->holds == 0)
        free(clock);
}

static int compare_sequences(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct stamp *)left)->sequence;
    uintptr_t b = (uintptr_t)((const struct stamp *)right)->sequence;
    return (a > b) - (a < b);
}

bool clock_has(const struct clock *clock, struct stamp stamp)
{
    const struct stamp *found =
        clock ? bsearch(&stamp, clock->stamps, clock->count, sizeof stamp, compare_sequences) : NULL;
    return found && stamp.tick <= found->tick;
}

static void append(struct clock *clock, struct stamp stamp, size_t *user_events)
{
    if (stamp_is_complete(stamp))
        return;
    if (sequence_is_user_event(stamp.sequence) && ++*user_events > MAX_USER_EVENTS)
        user_event_mark_untracked(stamp);
    else
        clock->stamps[clock->count++] = stamp;
}

/* How many sequences the two have between them. */
static size_t union_size(const struct stamp *a, const struct stamp *a_end, const struct stamp *b,
                         const struct stamp *b_end)
{
    size_t count = 0;
    for (; a < a_end && b < b_end; count++) {
        int order = compare_sequences(a, b);
        a += order <= 0;
        b += order >= 0;
    }
    return count + (size_t)(a_end - a) + (size_t)(b_end - b);
}

static void merge(struct clock **clock, const struct stamp *stamps, size_t count)
{
    const struct stamp *added = stamps, *added_end = stamps + count;
    while (added < added_end && (stamp_is_complete(*added) || clock_has(*clock, *added)))
        added++;
    if (added == added_end)
        return;

    const struct stamp *old = *clock ? (*clock)->stamps : added_end;
    const struct stamp *old_end = *clock ? old + (*clock)->count : added_end;
    struct clock *merged = allocate(1, sizeof *merged + union_size(old, old_end, added, added_end) * sizeof *stamps);
    if (!merged)
        return;
    size_t user_events = 0;
    while (old < old_end || added < added_end) {
        int order = old == old_end ? 1 : added == added_end ? -1 : compare_sequences(old, added);
        append(merged, order < 0 || (order == 0 && old->tick > added->tick) ? *old : *added, &user_events);
        old += order <= 0;
        added += order >= 0;
    }
    merged->has_user_events = user_events > 0;
    STORE(merged->holds, 1);
    clock_drop(*clock);
    *clock = merged;
}

void clock_add_stamps(struct clock **clock, struct stamp *stamps, size_t count)
{
    if (count > 1)
        qsort(stamps, count, sizeof *stamps, compare_sequences);
    merge(clock, stamps, count);
}

void clock_add_clock(struct clock **clock, const struct clock *other)
{
    if (!*clock)
        *clock = clock_hold((struct clock *)other);
    else if (other && other != *clock)
        merge(clock, other->stamps, other->count);
}

void clock_prune(struct clock **clock)
{
    for (size_t i = 0; *clock && i < (*clock)->count; i++) {
        if (!stamp_is_complete((*clock)->stamps[i]))
            return;
    }
    clock_drop(*clock);
    *clock = NULL;
}

void clock_limit(struct clock *clock, size_t limit)
{
    if (clock && clock->count > limit)
        moment_forget(&(struct moment){.after = clock});
}

struct stamp clock_unset_user_event(const struct clock *clock)
{
    for (size_t i = 0; clock && clock->has_user_events && i < clock->count; i++) {
        if (stamp_is_unset_user_event(clock->stamps[i]))
            return clock->stamps[i];
    }
    return (struct stamp){0};
}

/* A command can end, in failure, while one of its user events is still closed. Only the host opens those. */
static void complete(const struct moment *moment, const struct caller *caller, struct transfer **broken)
{
    for (size_t i = 0; moment->after && i < moment->after->count; i++) {
        if (!stamp_is_unset_user_event(moment->after->stamps[i]))
            stamp_complete(moment->after->stamps[i], caller, broken);
    }
    if (!stamp_is_unset_user_event(moment->stamp))
        stamp_complete(moment->stamp, caller, broken);
}

struct transfer *moment_complete(const struct moment *moment, const struct caller *caller)
{
    struct transfer *broken = NULL;
    complete(moment, caller, &broken);
    return broken;
}

void moment_forget(const struct moment *moment)
{
    complete(moment, NULL, NULL);
}
