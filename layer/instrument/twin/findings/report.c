/* What all findings inside kernels have: the work-item, the calls, the launch, and where the memory came from. */
#include "instrument/twin/findings/report.h"

#include "base/hash.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "base/text.h"
#include "host/variables/result_name.h"
#include "instrument/twin/findings/place.h"
#include "instrument/twin/findings/problems.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_CALLS = 16 };

static void find_object(struct fault_report *report)
{
    const struct twin_launch *launch = report->launch;
    const struct twin_description *description = &launch->twin->description;
    uint32_t index = report->record->object & ~TWIN_PART;
    if (index >= TWIN_ALLOCATION) {
        report->memory = &launch->memory[description->header->parameter_count + index - TWIN_ALLOCATION];
    } else if (index != TWIN_NO_OBJECT) {
        report->object = &description->objects[index];
        report->memory = report->object->parameter >= 0 ? &launch->memory[report->object->parameter] : NULL;
    }
}

static const char *function_name(const struct twin *twin, uint32_t function)
{
    for (uint32_t i = 0; function && i < twin->description.header->call_count; i++) {
        if (twin->description.calls[i].callee == function)
            return intern(twin_string_at(twin, twin->description.calls[i].callee_name));
    }
    return twin->name;
}

static struct code_place locate(struct twin *twin, const struct twin_place *place, uint32_t function)
{
    struct code_place located = twin_locate(twin, place);
    located.location.function = function_name(twin, function);
    return located;
}

static void note_work_item(const struct fault_report *report, uint32_t work_items)
{
    const struct twin_launch *launch = report->launch;
    uint64_t id[3], rest = twin_record_work_item(report->record);
    struct text note = {0};
    for (size_t i = 0; i < LENGTH(id); i++) {
        id[i] = launch->offset[i] + rest % launch->global[i];
        rest /= launch->global[i];
    }
    text_printf(&note, "%s", work_item_name(launch, id).text);
    if (report->record->key == 1)
        text_printf(&note, " or a later one");
    if (work_items > 1)
        text_printf(&note, ", and in %" PRIu32 " more", work_items - 1);
    finding_work_item(report->finding, id);
    finding_note(report->finding, "in work-item %s", text_string(&note));
    text_free(&note);
}

static void note_calls(const struct fault_report *report)
{
    struct twin *twin = report->launch->twin;
    uint32_t function = report->site->function, path = report->record->path;
    const struct twin_call *call = NULL;
    for (size_t i = 0; i < MAX_CALLS && (call = twin_entering_call(&twin->description, function, &path)); i++) {
        function = call->caller;
        struct code_place place = locate(twin, &call->place, function);
        finding_related_code(report->finding, &place, "'%s' was called here", twin_string_at(twin, call->callee_name));
    }
}

/* Without debug information the host's line is unknown, but the rest is still worth saying. */
static void note_on_host(const struct fault_report *report, const struct site *site, const struct text *note)
{
    if (site)
        finding_related(report->finding, site, "%s", text_string(note));
    else
        finding_note(report->finding, "%s", text_string(note));
}

static void note_launch(const struct fault_report *report)
{
    const struct twin_launch *launch = report->launch;
    struct text note = {0};
    text_printf(&note, "launched here, with %s work-item%s", extent_name(launch->global, launch->dimensions).text,
                plural(size_product(launch->global, 3)));
    if (launch->local[0])
        text_printf(&note, " in groups of %s", extent_name(launch->local, launch->dimensions).text);
    note_on_host(report, launch->origin.site, &note);
    text_free(&note);
}

/* By the host's name for it, where the source shows that. */
static void describe_creation(const struct fault_report *report, const char *name, struct text *note)
{
    const struct reached_memory *memory = report->memory;
    const char *variable = memory->site ? site_result_name(memory->site) : NULL;
    if (variable)
        text_printf(note, "'%s' was created here", variable);
    else
        text_printf(note, "the %s of '%s' was created here", memory->noun, name);
    if (report->record->problem != TWIN_IMAGE_COORDINATES)
        text_printf(note, ", with %" PRIu64 " byte%s", memory->size, plural(memory->size));
}

static void note_memory(const struct fault_report *report, const char *name)
{
    const struct reached_memory *memory = report->memory;
    struct text note = {0};
    if (memory->noun)
        describe_creation(report, name, &note);
    else if (!memory->size)
        text_printf(&note, "'%s' was set to NULL here", name);
    else if (memory->size < TWIN_UNKNOWN_SIZE)
        text_printf(&note, "'%s' was given %" PRIu64 " byte%s of local memory here", name, memory->size,
                    plural(memory->size));
    else
        text_printf(&note, "'%s' was set here", name);
    note_on_host(report, memory->site, &note);
    text_free(&note);
}

static void note_object(const struct fault_report *report)
{
    struct twin *twin = report->launch->twin;
    const char *name = twin_string_at(twin, report->object ? report->object->name : report->site->name);
    if (report->memory) {
        note_memory(report, name);
    } else if (report->object && report->object->place.line) {
        struct code_place place = twin_locate(twin, &report->object->place);
        finding_related_code(report->finding, &place, "'%s' is declared here", name);
    }
}

/* A macro can put several accesses at one place. */
static uint64_t variant_of(const struct twin *twin, const struct twin_site *site)
{
    const char *expression = twin_string_at(twin, site->expression);
    return hash_bytes(expression, strlen(expression), site->action);
}

void twin_report_fault(const struct twin_launch *launch, const struct twin_fault *fault)
{
    struct twin *twin = launch->twin;
    const struct twin_site *site = &twin->description.sites[fault->record.site];
    const struct problem *problem = &problems[fault->record.problem];
    struct code_place place = locate(twin, &site->place, site->function);
    struct fault_report report = {
        .finding = finding_open_in_kernel(&launch->origin, problem->rule, &place, variant_of(twin, site)),
        .launch = launch,
        .record = &fault->record,
        .site = site,
    };
    if (!report.finding)
        return;
    find_object(&report);
    finding_message(report.finding, "kernel '%s' ", twin->name);
    problem->describe(&report);
    note_work_item(&report, fault->work_items);
    note_calls(&report);
    note_launch(&report);
    note_object(&report);
    finding_close(report.finding);
}
