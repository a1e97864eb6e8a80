/* The first line of each finding inside a kernel. It speaks of elements wherever the bytes divide into them. */
#include "instrument/twin/findings/problems.h"

#include "base/sizes.h"
#include "base/text.h"
#include "instrument/twin/findings/describe_nan.h"
#include "instrument/twin/races/describe.h"
#include "instrument/twin/unwritten/describe.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *string_of(const struct fault_report *report, twin_string string)
{
    return twin_string_at(report->launch->twin, string);
}

const char *verb_of_action(enum twin_action action)
{
    switch (action) {
    case TWIN_READS:
        return "reads";
    case TWIN_WRITES:
        return "writes";
    case TWIN_UPDATES:
        return "updates";
    case TWIN_UPDATES_ATOMICALLY:
        return "atomically updates";
    default:
        return "uses";
    }
}

struct name work_item_name(const struct twin_launch *launch, const uint64_t id[3])
{
    struct name name;
    if (launch->dimensions == 1)
        snprintf(name.text, sizeof name.text, "%" PRIu64, id[0]);
    else if (launch->dimensions == 2)
        snprintf(name.text, sizeof name.text, "(%" PRIu64 ", %" PRIu64 ")", id[0], id[1]);
    else
        snprintf(name.text, sizeof name.text, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", id[0], id[1], id[2]);
    return name;
}

/* Offsets count from the object, so its name is the one that an index goes with. */
static const char *name_of(const struct fault_report *report)
{
    return string_of(report, report->object ? report->object->name : report->site->name);
}

static void add_builtin(const struct fault_report *report)
{
    if (report->site->builtin)
        finding_message(report->finding, " with %s", string_of(report, report->site->builtin));
}

/* "1000 floats", "8 elements of struct item". */
static void add_count(const struct fault_report *report, uint64_t count)
{
    static const char scalars[] = "@(?(u)@(char|short|int|long)|float|double)";
    const char *type = string_of(report, report->site->element_type);
    if (fnmatch(scalars, type, FNM_EXTMATCH) == 0)
        finding_message(report->finding, "%" PRIu64 " %s%s", count, type, plural(count));
    else
        finding_message(report->finding, "%" PRIu64 " element%s%s%s", count, plural(count), *type ? " of " : "", type);
}

/* An access and its object, counted from the kernel's pointer: in elements, or else in bytes. */
struct extent {
    bool is_in_elements;
    int64_t first, last;
    int64_t lowest; /* the first of the object */
    uint64_t count;
};

static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static struct extent extent_of(const struct fault_report *report)
{
    const uint64_t *values = report->record->values;
    uint64_t before = report->memory && !(report->record->object & TWIN_PART) ? report->memory->before : 0;
    uint64_t size = values[1], bytes = values[2] ? values[2] : 1, element = report->site->element_size;
    int64_t first = (int64_t)(values[0] - before), last = (int64_t)(values[0] - before + bytes - 1);
    int64_t unit = element && size % element == 0 && before % element == 0 ? (int64_t)element : 0;
    if (!unit || (first % unit != 0 && divide_down(first, unit) != divide_down(last, unit)))
        return (struct extent){false, first, last, -(int64_t)before, size};
    return (struct extent){true, divide_down(first, unit), divide_down(last, unit), -(int64_t)(before / element),
                           size / element};
}

/* "element 3", "bytes 8 to 11". */
static void add_numbers(const struct fault_report *report, const struct extent *extent)
{
    const char *noun = extent->is_in_elements ? "element" : "byte";
    if (extent->first == extent->last)
        finding_message(report->finding, "%s %" PRId64, noun, extent->first);
    else
        finding_message(report->finding, "%ss %" PRId64 " to %" PRId64, noun, extent->first, extent->last);
}

static bool has_own_name(const struct fault_report *report)
{
    return report->object && !(report->record->object & TWIN_PART);
}

static void add_access(const struct fault_report *report, const struct extent *extent)
{
    struct finding *finding = report->finding;
    const char *name = name_of(report);
    finding_message(finding, "%s ", verb_of_action(report->site->action));
    if (has_own_name(report) && extent->is_in_elements) {
        finding_message(finding, "%s[%" PRId64 "]", name, extent->first);
        if (extent->last != extent->first)
            finding_message(finding, " to %s[%" PRId64 "]", name, extent->last);
    } else {
        add_numbers(report, extent);
        bool is_part = report->record->object & TWIN_PART;
        if (report->object)
            finding_message(finding, " of %s'%s'", is_part ? "a row or member of " : "", name);
        else
            finding_message(finding, " of the %s that '%s' points into", is_part ? "row or member" : "memory", name);
    }
    add_builtin(report);
}

/* The index as it is written, if the expression is the object's name and one pair of brackets. */
static bool find_index(const struct fault_report *report, const char **index, int *length)
{
    const char *expression = string_of(report, report->site->expression), *name = name_of(report);
    size_t start = strlen(name) + 1, end = strlen(expression);
    if (strncmp(expression, name, start - 1) != 0 || expression[start - 1] != '[' ||
        strpbrk(expression + start, "[]") != expression + end - 1)
        return false;
    *index = expression + start;
    *length = (int)(end - 1 - start);
    return true;
}

static bool is_local_argument(const struct fault_report *report)
{
    return report->memory && !report->memory->noun && report->memory->size < TWIN_UNKNOWN_SIZE;
}

static void advise_on_bounds(const struct fault_report *report, const struct extent *extent)
{
    const char *index = NULL;
    int length = 0;
    if (!has_own_name(report) || extent->lowest)
        return;
    if (is_local_argument(report) && extent->first >= 0) {
        finding_help(report->finding, "the size that clSetKernelArg takes for local memory is in bytes; give it enough "
                                      "for the whole work-group, or correct the index");
    } else if (extent->is_in_elements && find_index(report, &index, &length)) {
        bool is_buffer = report->memory && report->memory->noun;
        if (extent->first < 0)
            finding_help(report->finding, "leave out the access when %.*s < 0", length, index);
        else if (is_buffer && size_product(report->launch->global, 3) > extent->count)
            finding_help(report->finding, "the range is larger than the data; return early when %.*s >= %" PRIu64,
                         length, index, extent->count);
        else
            finding_help(report->finding, "keep %.*s below %" PRIu64 ", or make '%s' larger", length, index,
                         extent->count, name_of(report));
    }
}

static void describe_out_of_bounds(const struct fault_report *report)
{
    struct finding *finding = report->finding;
    struct extent extent = extent_of(report);
    add_access(report, &extent);
    if (extent.lowest)
        finding_message(finding, ", but the allocation, in which '%s' starts at %s %" PRId64 ", has ", name_of(report),
                        extent.is_in_elements ? "element" : "byte", -extent.lowest);
    else if (has_own_name(report))
        finding_message(finding, ", but '%s' has ", name_of(report));
    else
        finding_message(finding, ", but that has ");
    if (extent.is_in_elements)
        add_count(report, extent.count);
    else
        finding_message(finding, "%" PRIu64 " byte%s", extent.count, plural(extent.count));
    advise_on_bounds(report, &extent);
}

static void describe_out_of_dimension(const struct fault_report *report)
{
    const char *name = string_of(report, report->site->name);
    finding_message(report->finding, "%s %s[%" PRId64 "], but '%s' has ", verb_of_action(report->site->action), name,
                    (int64_t)report->record->values[0], name);
    add_count(report, report->record->values[1]);
}

static void describe_null(const struct fault_report *report)
{
    finding_message(report->finding, "%s %s", verb_of_action(report->site->action),
                    string_of(report, report->site->expression));
    finding_message(report->finding, ", but '%s' is a null pointer", name_of(report));
}

static void describe_misaligned(const struct fault_report *report)
{
    const uint64_t *values = report->record->values;
    const char *type = string_of(report, report->site->element_type);
    finding_message(report->finding, "%s %s", verb_of_action(report->site->action), *type ? type : "a value");
    if (has_own_name(report))
        finding_message(report->finding, " at byte %" PRId64 " of '%s'",
                        (int64_t)(values[0] - (report->memory ? report->memory->before : 0)), name_of(report));
    else
        finding_message(report->finding, " through '%s'", string_of(report, report->site->name));
    add_builtin(report);
    finding_message(report->finding, ", but its address is no multiple of %" PRIu64, values[1]);
}

static void describe_read_only(const struct fault_report *report)
{
    struct extent extent = extent_of(report);
    add_access(report, &extent);
    finding_message(report->finding, ", but the %s is CL_MEM_READ_ONLY",
                    report->memory && report->memory->noun ? report->memory->noun : "memory");
}

static void describe_image_coordinates(const struct fault_report *report)
{
    const uint64_t *values = report->record->values;
    finding_message(report->finding, "%s image '%s' at %c = %" PRId64, verb_of_action(report->site->action),
                    name_of(report), "xyz"[values[2]], (int64_t)values[0]);
    add_builtin(report);
    finding_message(report->finding, ", but its size in %c is %" PRIu64, "xyz"[values[2]], values[1]);
}

static void describe_division(const struct fault_report *report)
{
    finding_message(report->finding, "divides an integer by '%s', which is 0", string_of(report, report->site->name));
}

const struct problem problems[TWIN_PROBLEM_COUNT] = {
    [TWIN_OUT_OF_BOUNDS] = {RULE_KERNEL_OUT_OF_BOUNDS, describe_out_of_bounds},
    [TWIN_OUT_OF_DIMENSION] = {RULE_KERNEL_OUT_OF_BOUNDS, describe_out_of_dimension},
    [TWIN_NULL] = {RULE_KERNEL_NULL, describe_null},
    [TWIN_MISALIGNED] = {RULE_KERNEL_MISALIGNED, describe_misaligned},
    [TWIN_READ_ONLY] = {RULE_KERNEL_READ_ONLY_WRITTEN, describe_read_only},
    [TWIN_IMAGE_COORDINATES] = {RULE_KERNEL_IMAGE_COORDINATES, describe_image_coordinates},
    [TWIN_DIVISION_BY_ZERO] = {RULE_KERNEL_DIVISION_BY_ZERO, describe_division},
    [TWIN_RACE] = {RULE_KERNEL_RACE, describe_race},
    [TWIN_COPY_NOT_AWAITED] = {RULE_KERNEL_ASYNC_COPY, describe_copy_not_awaited},
    [TWIN_COPY_DIFFERS] = {RULE_KERNEL_ASYNC_COPY, describe_differing_copy},
    [TWIN_BARRIER_MISSED] = {RULE_KERNEL_BARRIER_DIVERGENCE, describe_missed_barrier},
    [TWIN_BARRIER_WITHOUT_OTHERS] = {RULE_KERNEL_BARRIER_DIVERGENCE, describe_barrier_without_others},
    [TWIN_UNWRITTEN] = {RULE_KERNEL_UNWRITTEN, describe_unwritten},
    [TWIN_NAN] = {RULE_KERNEL_NAN, describe_nan},
    [TWIN_INFINITY] = {RULE_KERNEL_NAN, describe_nan},
};
