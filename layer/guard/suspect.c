#include "guard/suspect.h"

#include "base/text.h"
#include "guard/solitude.h"
#include "validate/finding.h"

#include <inttypes.h>

static _Atomic(const struct guard *) first_breached; /* only to compare */

bool zones_were_breached(void)
{
    return LOAD(first_breached);
}

static struct finding *open_finding(const struct suspect *suspect, enum rule rule, unsigned variant)
{
    struct finding *finding = finding_open_at(&suspect->launch, rule, suspect->parameter.index * SIDE_COUNT + variant);
    finding_message(finding, "kernel '%s' ", suspect->launch.kernel);
    finding_related(finding, suspect->created, "the %s was created here", suspect->noun);
    return finding;
}

static void name_memory(struct finding *finding, const struct suspect *suspect)
{
    const struct parameter *parameter = &suspect->parameter;
    finding_message(finding, " the %" PRIu64 "-byte %s of argument %u", suspect->survey.size, suspect->noun,
                    parameter->index);
    finding_message(finding, *parameter->name ? " '%s'" : "%s", parameter->name);
}

static void close_finding(struct finding *finding, const struct suspect *suspect)
{
    if (suspect->parameter.prototype)
        finding_note(finding, "%s", suspect->parameter.prototype);
    finding_close(finding);
}

/* How far from the memory the check has looked. */
static cl_uint reach(const struct survey *survey, enum side side)
{
    const struct stretch *last = survey->zones[side].length ? &survey->zones[side] : &survey->neighbours[side];
    return (cl_uint)(side == SIDE_FRONT ? -last->offset : last->offset + last->length - (cl_long)survey->size);
}

static COLD void report_overflow(const struct suspect *suspect, enum side side, cl_uint nearest, cl_uint farthest)
{
    const struct survey *survey = &suspect->survey;
    /* Without a first pass, the change may be the rest of that other overflow. */
    if (survey->is_ready && zones_were_breached() && LOAD(first_breached) != suspect->guard)
        return;
    if (farthest == reach(survey, side) && !zones_were_breached())
        STORE(first_breached, suspect->guard);

    struct finding *finding = open_finding(suspect, RULE_MEMORY_OVERFLOW, side);
    int64_t first = side == SIDE_FRONT ? -(int64_t)farthest : (int64_t)survey->size + nearest - 1;
    finding_message(finding, "writes %s", side == SIDE_FRONT ? "before the start of" : "past the end of");
    name_memory(finding, suspect);
    if (nearest == farthest)
        finding_message(finding, ", at byte %" PRId64, first);
    else
        finding_message(finding, ", at bytes %" PRId64 " to %" PRId64, first, first + farthest - nearest);

    if (nearest <= survey->neighbours[side].length) {
        finding_related(finding, suspect->parent_created, "its parent was created here");
        finding_note(finding, "the parent's own data has been overwritten");
    }
    if (farthest == reach(survey, side))
        finding_note(finding, "the check looks no farther than that, but the kernel may have gone on");
    if (side == SIDE_BACK && suspect->elements && suspect->work_items > suspect->elements) {
        finding_note(finding, "the global size is %zu, but the %s has only %zu element%s of %s", suspect->work_items,
                     suspect->noun, suspect->elements, plural(suspect->elements), suspect->parameter.type_name);
        finding_help(finding, "pass the number of elements to the kernel and return early from the work-items beyond "
                              "it, or allocate for the whole global size");
    }
    close_finding(finding, suspect);
}

static COLD void report_change(const struct suspect *suspect)
{
    struct finding *finding = open_finding(suspect, RULE_MEMORY_READ_ONLY_WRITTEN, 0);
    finding_message(finding, "changes");
    name_memory(finding, suspect);
    finding_message(finding, ", which is CL_MEM_READ_ONLY");
    if (suspect->is_over_host_memory)
        finding_note(finding, "or else the host changed the memory behind it while the kernel was running");
    close_finding(finding, suspect);
}

static bool was_alone(const struct suspect *suspect)
{
    return solitude_has_lasted(suspect->guard, suspect->disturbances);
}

static bool covers_zones(const struct suspect *suspect)
{
    const struct stretch *zones = suspect->survey.zones;
    return zones[SIDE_FRONT].length + zones[SIDE_BACK].length ==
           guard_front_zone(suspect->guard) + suspect->guard->zone_size;
}

void judge_suspect(const struct suspect *suspect, const struct outcome *outcome, cl_uint ticket)
{
    if (outcome->compared != ticket || (suspect->needs_solitude && !was_alone(suspect)))
        return;
    const struct survey *survey = &suspect->survey;
    if (!survey->is_ready && covers_zones(suspect))
        STORE(suspect->guard->has_been_checked, true);
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        cl_uint nearest = ~outcome->inverted_nearest[side], farthest = outcome->farthest[side];
        /* A change in the parent may be another command's work, but one in the zone beyond it is not. */
        cl_uint in_parent = survey->neighbours[side].length;
        if (farthest && nearest <= in_parent && !was_alone(suspect))
            nearest = in_parent + 1;
        if (UNLIKELY(farthest && nearest <= farthest))
            report_overflow(suspect, side, nearest, farthest);
    }
    if (UNLIKELY(outcome->sum && survey->is_summed) && was_alone(suspect))
        report_change(suspect);
}
