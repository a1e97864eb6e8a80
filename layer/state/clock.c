#include "state/clock.h"

#include "base/allocate.h"

/* Without a cap, n commands that each wait for a user event of their own would need memory of order n squared. */
enum { MAX_GATES = 64 };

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

static int compare_timelines(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct stamp *)left)->timeline;
    uintptr_t b = (uintptr_t)((const struct stamp *)right)->timeline;
    return (a > b) - (a < b);
}

bool clock_has(const struct clock *clock, struct stamp stamp)
{
    const struct stamp *found =
        clock ? bsearch(&stamp, clock->stamps, clock->count, sizeof stamp, compare_timelines) : NULL;
    return found && stamp.tick <= found->tick;
}

static void append(struct clock *clock, struct stamp stamp, size_t *gates)
{
    if (stamp_is_complete(stamp))
        return;
    if (timeline_is_gate(stamp.timeline) && ++*gates > MAX_GATES)
        gate_mark_unseen(stamp);
    else
        clock->stamps[clock->count++] = stamp;
}

/* How many timelines the two have between them. */
static size_t union_size(const struct stamp *a, const struct stamp *a_end, const struct stamp *b,
                         const struct stamp *b_end)
{
    size_t count = 0;
    for (; a < a_end && b < b_end; count++) {
        int order = compare_timelines(a, b);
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
    size_t gates = 0;
    while (old < old_end || added < added_end) {
        int order = old == old_end ? 1 : added == added_end ? -1 : compare_timelines(old, added);
        append(merged, order < 0 || (order == 0 && old->tick > added->tick) ? *old : *added, &gates);
        old += order <= 0;
        added += order >= 0;
    }
    merged->has_gates = gates > 0;
    STORE(merged->holds, 1);
    clock_drop(*clock);
    *clock = merged;
}

void clock_add_stamps(struct clock **clock, struct stamp *stamps, size_t count)
{
    if (count > 1)
        qsort(stamps, count, sizeof *stamps, compare_timelines);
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

struct stamp clock_closed_gate(const struct clock *clock)
{
    for (size_t i = 0; clock && clock->has_gates && i < clock->count; i++) {
        if (stamp_is_closed_gate(clock->stamps[i]))
            return clock->stamps[i];
    }
    return (struct stamp){0};
}

/* A command can end, in failure, while one of its gates is still closed. Only the host opens those. */
static void complete(const struct moment *moment, const struct caller *caller, struct transfer **broken)
{
    for (size_t i = 0; moment->after && i < moment->after->count; i++) {
        if (!stamp_is_closed_gate(moment->after->stamps[i]))
            stamp_complete(moment->after->stamps[i], caller, broken);
    }
    if (!stamp_is_closed_gate(moment->stamp))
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
