/* Turns the outcome of a guard check into findings. */
#include "base/text.h"
#include "call/finding.h"
#include "instrument/guard/check.h"
#include "instrument/guard/exclusive_use.h"

#include <inttypes.h>

static _Atomic(const struct guard *) first_far_overflow; /* whose zone it left; only to compare */

bool some_overflow_left_its_zone(void)
{
    return LOAD(first_far_overflow);
}

static struct finding *open_finding(const struct guard_check *check, const struct checked_argument *argument,
                                    enum rule rule, unsigned variant)
{
    struct finding *finding = finding_open_at_argument(&check->launch, rule, argument->parameter.index, variant);
    finding_message(finding, "kernel '%s' ", check->launch.kernel);
    finding_created(finding, argument->created, argument->noun);
    return finding;
}

static void name_memory(struct finding *finding, const struct checked_argument *argument)
{
    const struct parameter *parameter = &argument->parameter;
    finding_message(finding, " the %" PRIu64 "-byte %s of argument %u", argument->layout.size, argument->noun,
                    parameter->index);
    finding_message(finding, *parameter->name ? " '%s'" : "%s", parameter->name);
}

static void close_finding(struct finding *finding, const struct checked_argument *argument)
{
    if (argument->parameter.prototype)
        finding_note(finding, "%s", argument->parameter.prototype);
    finding_close(finding);
}

/* How far from the memory the check has looked. */
static cl_uint reach(const struct check_layout *layout, enum side side)
{
    const struct byte_range *last = layout->zones[side].length ? &layout->zones[side] : &layout->in_parent[side];
    return (cl_uint)(side == SIDE_FRONT ? -last->offset : last->offset + last->length - (cl_long)layout->size);
}

static COLD void report_overflow(const struct guard_check *check, const struct checked_argument *argument,
                                 enum side side, cl_uint nearest, cl_uint farthest)
{
    const struct check_layout *layout = &argument->layout;
    /* Without a first pass, the change may be the rest of that other overflow. */
    if (layout->is_ready && some_overflow_left_its_zone() && LOAD(first_far_overflow) != argument->guard)
        return;
    if (farthest == reach(layout, side) && !some_overflow_left_its_zone())
        STORE(first_far_overflow, argument->guard);
    if (argument->overflow_is_reported)
        return;

    struct finding *finding = open_finding(check, argument, RULE_MEMORY_OVERFLOW, side);
    int64_t first = side == SIDE_FRONT ? -(int64_t)farthest : (int64_t)layout->size + nearest - 1;
    finding_message(finding, "writes %s", side == SIDE_FRONT ? "before the start of" : "past the end of");
    name_memory(finding, argument);
    if (nearest == farthest)
        finding_message(finding, ", at byte %" PRId64, first);
    else
        finding_message(finding, ", at bytes %" PRId64 " to %" PRId64, first, first + farthest - nearest);

    if (nearest <= layout->in_parent[side].length) {
        finding_created_as(finding, argument->parent_created, "its parent");
        finding_note(finding, "the parent's own data has been overwritten");
    }
    if (farthest == reach(layout, side))
        finding_note(finding, "the check looks no farther than that, but the kernel may have gone on");
    if (side == SIDE_BACK && argument->elements && check->work_items > argument->elements) {
        finding_note(finding, "the global size is %zu, but the %s has only %zu element%s of %s", check->work_items,
                     argument->noun, argument->elements, plural(argument->elements), argument->parameter.type_name);
        finding_help(finding, "pass the number of elements to the kernel and %s, or allocate for the whole global size",
                     check->advice);
    }
    close_finding(finding, argument);
}

static COLD void report_change(const struct guard_check *check, const struct checked_argument *argument)
{
    struct finding *finding = open_finding(check, argument, RULE_MEMORY_READ_ONLY_WRITTEN, 0);
    finding_message(finding, "changes");
    name_memory(finding, argument);
    finding_message(finding, ", which is CL_MEM_READ_ONLY");
    if (argument->is_over_host_memory)
        finding_note(finding, "or else the host changed the memory behind it while the kernel was running");
    close_finding(finding, argument);
}

static bool was_alone(const struct checked_argument *argument)
{
    return exclusive_use_has_lasted(argument->guard, argument->conflicts);
}

static bool covers_zones(const struct checked_argument *argument)
{
    const struct byte_range *zones = argument->layout.zones;
    return zones[SIDE_FRONT].length + zones[SIDE_BACK].length ==
           guard_front_zone(argument->guard) + argument->guard->zone_size;
}

void report_outcome(const struct guard_check *check, const struct checked_argument *argument,
                    const struct outcome *outcome)
{
    if (argument->is_input || (argument->needs_exclusive_use && !was_alone(argument)))
        return;
    const struct check_layout *layout = &argument->layout;
    if (!layout->is_ready && covers_zones(argument))
        STORE(argument->guard->has_been_checked, true);
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        cl_uint nearest = ~outcome->inverted_nearest[side], farthest = outcome->farthest[side];
        /* A change in the parent may be another command's work, but one in the zone beyond it is not. */
        cl_uint in_parent = layout->in_parent[side].length;
        if (farthest && nearest <= in_parent && !was_alone(argument))
            nearest = in_parent + 1;
        if (UNLIKELY(farthest && nearest <= farthest))
            report_overflow(check, argument, side, nearest, farthest);
    }
    if (UNLIKELY(outcome->sum && layout->is_summed) && !argument->change_is_reported && was_alone(argument))
        report_change(check, argument);
}
