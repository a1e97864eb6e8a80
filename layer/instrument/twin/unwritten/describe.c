/* Says how the value is used, which memory it came from, and where it was read. */
#include "instrument/twin/unwritten/describe.h"

#include "instrument/twin/findings/place.h"

#include <inttypes.h>

static void add_use(const struct fault_report *report)
{
    const char *builtin = twin_string_at(report->launch->twin, report->site->builtin);
    switch (report->site->action) {
    case TWIN_COMPUTES:
        finding_message(report->finding, "branches on a value from ");
        break;
    case TWIN_READS:
        finding_message(report->finding, "computes an address from ");
        break;
    case TWIN_CALLS:
        finding_message(report->finding, "gives %s a value from ", builtin);
        break;
    case TWIN_UPDATES_ATOMICALLY:
        finding_message(report->finding, "atomically updates ");
        break;
    default:
        finding_message(report->finding, "stores a value from ");
    }
}

static void add_source(const struct fault_report *report, const struct twin_site *read)
{
    const char *name = report->object ? twin_string_at(report->launch->twin, report->object->name) : NULL;
    const uint64_t *values = report->record->values;
    uint64_t offset = values[1] - 1;
    if (!name)
        finding_message(report->finding, "memory, which");
    else if (values[1] && read && read->element_size && offset % read->element_size == 0)
        finding_message(report->finding, "%s[%" PRIu64 "], which", name, offset / read->element_size);
    else if (values[1])
        finding_message(report->finding, "byte %" PRIu64 " of '%s', which", offset, name);
    else
        finding_message(report->finding, "'%s', %s", name, read ? "at a place that" : "which");
    finding_message(report->finding, values[2] ? " is only partly written" : " nothing has written");
}

void describe_unwritten(const struct fault_report *report)
{
    struct twin *twin = report->launch->twin;
    uint64_t site = report->record->values[0];
    const struct twin_site *read = site ? &twin->description.sites[site - 1] : NULL;
    add_use(report);
    add_source(report, read);
    if (read && (read->place.line != report->site->place.line || read->place.file != report->site->place.file)) {
        struct code_place place = twin_locate(twin, &read->place);
        finding_related_code(report->finding, &place, "the value was read here");
    }
    if (report->object && !read)
        finding_help(report->finding, "give '%s' a value where it is declared",
                     twin_string_at(twin, report->object->name));
}
