#include "instrument/guard/checked_argument.h"

#include "base/text.h"
#include "call/finding.h"
#include "instrument/guard/exclusive_use.h"

#include <inttypes.h>

static _Atomic(const struct guard *) first_breached; /* only to compare */

bool zones_were_breached(void)
{
    return LOAD(first_breached);
}

static struct finding *open_finding(const struct checked_argument *checked_argument, enum rule rule, unsigned variant)
{
    struct finding *finding =
        finding_open_at(&checked_argument->launch, rule, checked_argument->parameter.index * SIDE_COUNT + variant);
    finding_message(finding, "kernel '%s' ", checked_argument->launch.kernel);
    finding_related(finding, checked_argument->created, "the %s was created here", checked_argument->noun);
    return finding;
}

static void name_memory(struct finding *finding, const struct checked_argument *checked_argument)
{
    const struct parameter *parameter = &checked_argument->parameter;
    finding_message(finding, " the %" PRIu64 "-byte %s of argument %u", checked_argument->check_layout.size,
                    checked_argument->noun, parameter->index);
    finding_message(finding, *parameter->name ? " '%s'" : "%s", parameter->name);
}

static void close_finding(struct finding *finding, const struct checked_argument *checked_argument)
{
    if (checked_argument->parameter.prototype)
        finding_note(finding, "%s", checked_argument->parameter.prototype);
    finding_close(finding);
}

/* How far from the memory the check has looked. */
static cl_uint reach(const struct check_layout *check_layout, enum side side)
{
    const struct stretch *last =
        check_layout->zones[side].length ? &check_layout->zones[side] : &check_layout->neighbours[side];
    return (cl_uint)(side == SIDE_FRONT ? -last->offset : last->offset + last->length - (cl_long)check_layout->size);
}

static COLD void report_overflow(const struct checked_argument *checked_argument, enum side side, cl_uint nearest,
                                 cl_uint farthest)
{
    const struct check_layout *check_layout = &checked_argument->check_layout;
    /* Without a first pass, the change may be the rest of that other overflow. */
    if (check_layout->is_ready && zones_were_breached() && LOAD(first_breached) != checked_argument->guard)
        return;
    if (farthest == reach(check_layout, side) && !zones_were_breached())
        STORE(first_breached, checked_argument->guard);

    struct finding *finding = open_finding(checked_argument, RULE_MEMORY_OVERFLOW, side);
    int64_t first = side == SIDE_FRONT ? -(int64_t)farthest : (int64_t)check_layout->size + nearest - 1;
    finding_message(finding, "writes %s", side == SIDE_FRONT ? "before the start of" : "past the end of");
    name_memory(finding, checked_argument);
    if (nearest == farthest)
        finding_message(finding, ", at byte %" PRId64, first);
    else
        finding_message(finding, ", at bytes %" PRId64 " to %" PRId64, first, first + farthest - nearest);

    if (nearest <= check_layout->neighbours[side].length) {
        finding_related(finding, checked_argument->parent_created, "its parent was created here");
        finding_note(finding, "the parent's own data has been overwritten");
    }
    if (farthest == reach(check_layout, side))
        finding_note(finding, "the check looks no farther than that, but the kernel may have gone on");
    if (side == SIDE_BACK && checked_argument->elements && checked_argument->work_items > checked_argument->elements) {
        finding_note(finding, "the global size is %zu, but the %s has only %zu element%s of %s",
                     checked_argument->work_items, checked_argument->noun, checked_argument->elements,
                     plural(checked_argument->elements), checked_argument->parameter.type_name);
        finding_help(finding, "pass the number of elements to the kernel and return early from the work-items beyond "
                              "it, or allocate for the whole global size");
    }
    close_finding(finding, checked_argument);
}

static COLD void report_change(const struct checked_argument *checked_argument)
{
    struct finding *finding = open_finding(checked_argument, RULE_MEMORY_READ_ONLY_WRITTEN, 0);
    finding_message(finding, "changes");
    name_memory(finding, checked_argument);
    finding_message(finding, ", which is CL_MEM_READ_ONLY");
    if (checked_argument->is_over_host_memory)
        finding_note(finding, "or else the host changed the memory behind it while the kernel was running");
    close_finding(finding, checked_argument);
}

static bool was_alone(const struct checked_argument *checked_argument)
{
    return exclusive_use_has_lasted(checked_argument->guard, checked_argument->disturbances);
}

static bool covers_zones(const struct checked_argument *checked_argument)
{
    const struct stretch *zones = checked_argument->check_layout.zones;
    return zones[SIDE_FRONT].length + zones[SIDE_BACK].length ==
           guard_front_zone(checked_argument->guard) + checked_argument->guard->zone_size;
}

void report_checked_argument(const struct checked_argument *checked_argument, const struct outcome *outcome,
                             cl_uint ticket)
{
    if (outcome->compared != ticket || (checked_argument->needs_exclusive_use && !was_alone(checked_argument)))
        return;
    const struct check_layout *check_layout = &checked_argument->check_layout;
    if (!check_layout->is_ready && covers_zones(checked_argument))
        STORE(checked_argument->guard->has_been_checked, true);
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        cl_uint nearest = ~outcome->inverted_nearest[side], farthest = outcome->farthest[side];
        /* A change in the parent may be another command's work, but one in the zone beyond it is not. */
        cl_uint in_parent = check_layout->neighbours[side].length;
        if (farthest && nearest <= in_parent && !was_alone(checked_argument))
            nearest = in_parent + 1;
        if (UNLIKELY(farthest && nearest <= farthest))
            report_overflow(checked_argument, side, nearest, farthest);
    }
    if (UNLIKELY(outcome->sum && check_layout->is_summed) && was_alone(checked_argument))
        report_change(checked_argument);
}
