/* Puts the records of races, barriers and copies into words. */
#include "instrument/twin/races/describe.h"

#include "instrument/twin/findings/place.h"
#include "instrument/twin/races/record.h"

#include <inttypes.h>

static const char *string_of(const struct fault_report *report, twin_string string)
{
    return twin_string_at(report->launch->twin, string);
}

static const struct twin_site *site_at(const struct fault_report *report, uint64_t index)
{
    return &report->launch->twin->description.sites[index];
}

/* "tile[3]", or "byte 13 of 'tile'". */
static void add_place_in_memory(const struct fault_report *report)
{
    const char *name = string_of(report, report->object ? report->object->name : report->site->name);
    int64_t offset = (int64_t)(report->record->values[0] - (report->memory ? report->memory->before : 0));
    int64_t element = report->site->element_size;
    if (report->object && report->object->parameter < 0 && !offset && report->site->expression == report->site->name)
        finding_message(report->finding, "'%s'", name);
    else if (element && offset % element == 0)
        finding_message(report->finding, "%s[%" PRId64 "]", name, offset / element);
    else
        finding_message(report->finding, "byte %" PRId64 " of '%s'", offset, name);
}

static void find_other_work_item(const struct fault_report *report, uint64_t id[3])
{
    const struct twin_launch *launch = report->launch;
    const struct twin_record *record = report->record;
    uint64_t item = record->values[2] & FIELD_MASK, group = record->values[1] >> 32,
             own = twin_record_work_item(record);
    for (size_t i = 0; i < 3; i++) {
        uint64_t size = group_size_of(record, i), groups = (launch->global[i] - 1) / size + 1;
        uint64_t group_id =
            record->values[1] & TWIN_RACE_BETWEEN_GROUPS ? group % groups : own % launch->global[i] / size;
        id[i] = launch->offset[i] + group_id * size + item % size;
        item /= size;
        group /= groups;
        own /= launch->global[i];
    }
}

static void advise_on_race(const struct fault_report *report, const struct twin_site *other)
{
    uint64_t circumstances = report->record->values[1];
    const char *fence = circumstances & TWIN_RACE_IN_LOCAL_MEMORY ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    if (other == report->site && other->action == TWIN_UPDATES)
        finding_help(report->finding, "use an atomic function, or give each work-item an element of its own");
    else if (other == report->site)
        finding_help(report->finding, "let only one work-item write it, or give each an element of its own");
    else if (circumstances & TWIN_RACE_BETWEEN_GROUPS)
        finding_help(
            report->finding,
            "no barrier orders different work-groups: write to another buffer, or split the kernel into two launches");
    else if (circumstances & TWIN_RACE_LACKS_FENCE)
        finding_help(report->finding,
                     "the last barrier does not order this memory; give it %s, or add one between the two that has it",
                     fence);
    else
        finding_help(report->finding, "put barrier(%s) between the two, where the whole work-group reaches it", fence);
}

void describe_race(const struct fault_report *report)
{
    const struct twin_site *other = site_at(report, other_site_of(report->record));
    bool is_other_group = report->record->values[1] & TWIN_RACE_BETWEEN_GROUPS;
    finding_message(report->finding, "%s ", verb_of_action(report->site->action));
    add_place_in_memory(report);
    finding_message(report->finding, ", which another %s %s with nothing to order them",
                    is_other_group ? "work-group" : "work-item", verb_of_action(other->action));
    struct code_place place = twin_locate(report->launch->twin, &other->place);
    if (report->record->values[1] & TWIN_RACE_IDENTIFIED) {
        uint64_t id[3];
        find_other_work_item(report, id);
        finding_related_code(report->finding, &place, "work-item %s %s it here",
                             work_item_name(report->launch, id).text, verb_of_action(other->action));
    } else {
        finding_related_code(report->finding, &place, "%s it here",
                             other->action == TWIN_READS ? "others read" : "others write");
    }
    advise_on_race(report, other);
}

void describe_copy_not_awaited(const struct fault_report *report)
{
    const struct twin_site *copy = site_at(report, other_site_of(report->record));
    finding_message(report->finding, "%s ", verb_of_action(report->site->action));
    add_place_in_memory(report);
    finding_message(report->finding, " before it has waited for the asynchronous copy that %s it",
                    verb_of_action(copy->action));
    struct code_place place = twin_locate(report->launch->twin, &copy->place);
    finding_related_code(report->finding, &place, "the copy is started here");
    finding_help(report->finding, "call wait_group_events first; a barrier does not wait for a copy");
}

void describe_differing_copy(const struct fault_report *report)
{
    static const char *const arguments[] = {"destination", "source", "count", "stride"};
    finding_message(report->finding, "gives %s another %s than the first work-item of the group does",
                    string_of(report, report->site->builtin), arguments[report->record->values[0]]);
    finding_help(report->finding, "the whole group makes one copy together, so compute its arguments from "
                                  "get_group_id, not from the work-item's id");
}

static void relate_decision(const struct fault_report *report)
{
    struct code_place place = twin_locate(report->launch->twin, &site_at(report, report->record->values[0])->place);
    finding_related_code(report->finding, &place, "the work-items of the group take different ways here");
}

void describe_missed_barrier(const struct fault_report *report)
{
    finding_message(report->finding, "has a work-item that misses this %s, which others of its group reach",
                    string_of(report, report->site->builtin));
    relate_decision(report);
}

void describe_barrier_without_others(const struct fault_report *report)
{
    finding_message(report->finding, "has a work-item that reaches this %s without others of its group",
                    string_of(report, report->site->builtin));
    relate_decision(report);
}
