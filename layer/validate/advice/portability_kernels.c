/* What launches and builds need of a target. */
#include "base/own_stack.h"
#include "base/sizes.h"
#include "source/origin/text_origin.h"
#include "validate/advice/portability.h"
#include "validate/advice/shortfall.h"

static void add_range_needs(struct needs *needs, const struct launch *launch, const size_t *group)
{
    bool is_uneven = false;
    size_t end = 0;
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        is_uneven |= group && group[i] && launch->global[i] % group[i];
        end = size_max(end, size_add(launch->global[i], launch->offset ? launch->offset[i] : 0));
    }
    if (is_uneven)
        needs_add(needs, (struct need){RULE_PORTABILITY_UNEVEN_GROUPS, NEED_FLAG, LIMIT(uneven_groups),
                                       .before = "has a global size that is no multiple of its work-group's"});
    if (end > UINT32_MAX)
        needs_add(needs, (struct need){RULE_PORTABILITY_WORK_SIZE, NEED_AMOUNT, LIMIT(address_bits), 64,
                                       .before = "has a global size that takes a size_t of ", " bits"});
    if (!size_product(launch->global, launch->dimensions))
        needs_add(needs, (struct need){RULE_PORTABILITY_VERSION, NEED_VERSION, .amount = 210,
                                       .before = "has an empty range, which needs OpenCL "});
}

static void add_constant_need(struct needs *needs, const struct command *command)
{
    size_t largest = 0;
    FOR_EACH_ACCESS (access, command) {
        if (access->parameter->kind == PARAMETER_CONSTANT && access->memory->type == CL_MEM_OBJECT_BUFFER)
            largest = size_max(largest, access->memory->size);
    }
    needs_add(needs, (struct need){RULE_PORTABILITY_CONSTANT_MEMORY, NEED_AMOUNT, LIMIT(constant_buffer), largest,
                                   .before = "is given a constant buffer of ", " bytes"});
}

/* A pointer that is in no allocation needs the device to share all of the host's memory. */
static bool is_system_pointer(struct kernel *kernel, cl_uint index)
{
    const struct argument *argument = &kernel->arguments[index];
    return LOAD(argument->form) == FORM_SVM_POINTER && !LOAD(argument->object) && LOAD(argument->small_value);
}

void check_launch_for_targets(struct command *command, const struct launch *launch)
{
    struct kernel *kernel = launch->kernel;
    if (!kernel || !command->queue || command->call.status != CL_SUCCESS || command->call.is_invalid ||
        launch->dimensions > 3 || !launch->global)
        return;
    size_t group[3] = {1, 1, 1}, local_bytes = 0;
    for (cl_uint i = 0; launch->local && i < launch->dimensions; i++)
        group[i] = launch->local[i];
    bool has_system_pointer = false;
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        if (!LOAD(kernel->arguments[i].object))
            local_bytes = size_add(local_bytes, LOAD(kernel->arguments[i].amount));
        has_system_pointer |= is_system_pointer(kernel, i);
    }
    const struct device *device = command->queue->device;
    struct needs needs;
    needs.count = 0;
    add_kernel_needs(&needs, kernel->signature, signature_limits(kernel->signature, device),
                     launch->local ? group : NULL, local_bytes);
    add_range_needs(&needs, launch, launch->local);
    add_constant_need(&needs, command);
    if (has_system_pointer && (device->limits.svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM))
        needs_add(&needs, (struct need){RULE_PORTABILITY_SVM, NEED_FLAG, LIMIT(svm), CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
                                        .before = "is given a pointer to the host's ordinary memory"});
    report_shortfalls(&(struct needer){&command->call, command->kernel, NULL, {device, false}}, &needs);
}

struct feature_note {
    struct finding *finding;
    const struct program *program;
    const struct translation *translation;
    const struct source_location *at;
};

static void relate_use(void *argument)
{
    const struct feature_note *note = argument;
    const struct source_location *at = note->at;
    struct code_place place = {
        {.file = *at->file ? at->file : NULL, .line = at->line, .column = at->column, .length = at->length},
        at->line_text};
    if (!*at->file && note->translation->text) {
        struct text_origin origin = {note->translation->text, note->translation->options,
                                     note->program->object.created};
        place = text_origin_locate(&origin, at->line, at->column, at->length);
    }
    finding_related_code(note->finding, &place, "it is first used here");
}

static void check_features(const struct needer *needer, const struct program *program,
                           const struct translation *translation)
{
    for (size_t i = 0; i < translation->facts.feature_count; i++) {
        const struct feature_use *use = &translation->facts.features[i];
        struct need need = need_of_feature(use);
        for (const struct target *target = targets.items; target < targets.items + targets.count; target++) {
            struct finding *finding = target_falls_short(target, &need, &needer->present)
                                          ? open_shortfall(needer, target, &need, use->is_tested)
                                          : NULL;
            if (!finding)
                continue;
            run_on_own_stack(relate_use, &(struct feature_note){finding, program, translation, &use->location});
            if (use->is_tested)
                finding_note(finding, "the source tests for it with the preprocessor, so it may do otherwise there");
            finding_close(finding);
        }
    }
}

void check_build_for_targets(struct call *call, struct program *program, const char *options)
{
    if (!program || !program->object.context)
        return;
    struct needer needer = {call, NULL, "the program", {program->object.context->devices[0], false}};
    struct needs needs = {.count = 1};
    char version[sizeof "1.2"];
    if (need_of_options(options, needs.items, version))
        report_shortfalls(&needer, &needs);
    struct translation_list *list = program_hold_translations(program);
    for (size_t i = 0; list && i < list->count; i++)
        check_features(&needer, program, list->uses[i].translation);
    translation_list_drop(list);
}
