/* Checks that a launch has all its arguments, and lists the memory that they name. */
#include "validate/launch/launch.h"

#include "base/text.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "objects/svm.h"
#include "validate/api/handle.h"
#include "validate/launch/argument.h"

static bool is_unset(const struct argument *argument)
{
    return LOAD(argument->state) == ARGUMENT_UNSET;
}

static COLD void report_unset(struct call *call, const struct kernel *kernel, cl_uint count)
{
    const struct signature *signature = kernel->signature;
    struct finding *finding = finding_open_for_kernel(call, RULE_ARG_UNSET, signature->name);
    if (!finding)
        return;
    finding_message(finding, "kernel '%s' is launched with argument%s", signature->name, plural(count));
    for (cl_uint i = 0, named = 0; i < signature->count; i++) {
        if (!is_unset(&kernel->arguments[i]))
            continue;
        const char *name = signature->entries[i].parameter.name;
        named++;
        finding_message(finding, "%s %u", named == 1 ? "" : named == count ? " and" : ",", i);
        finding_message(finding, *name ? " '%s'" : "%s", name);
    }
    finding_message(finding, " not set");
    relate_object(finding, &kernel->object);
    if (signature->prototype)
        finding_note(finding, "%s", signature->prototype);
    finding_close(finding);
}

/* Returns whether the kernel will find the object that it was given. */
static COLD bool check_released(struct call *call, const struct parameter *parameter, const struct argument *argument,
                                const struct object *object)
{
    bool is_kept = object->kind != OBJECT_SVM && object_exists(object);
    struct finding *finding = finding_about_parameter(
        call, is_kept ? RULE_HANDLE_RELEASED_BUT_KEPT : RULE_HANDLE_RELEASED_ARGUMENT, parameter);
    finding_message(finding, " is %s %s that has been %s since it was set", article(object_name(object)),
                    object_name(object), object->kind == OBJECT_SVM ? "freed" : "released");
    relate_object(finding, object);
    finding_related(finding, LOAD(argument->site), "the argument was set here");
    finding_close(finding);

    const struct object *successor = registry_find(LOAD(object->handle));
    if (!is_kept && !(successor && successor->kind == object->kind && object_is_referenced(successor)))
        call_refuse(call, object->kind == OBJECT_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT);
    return is_kept;
}

static void use_memory(struct command *command, const struct parameter *parameter, struct memory *memory, size_t offset)
{
    /* The ends of a pipe are meant to be used at the same time. */
    if (memory->type == CL_MEM_OBJECT_PIPE)
        return;
    struct box box = offset ? box_of_range(offset, memory->size - offset) : memory_box(memory);
    struct access *access = command_add_access(command, memory, box, parameter_use(parameter, memory));
    if (access)
        access->parameter = parameter;
}

static COLD void report_same_image(struct command *command, const struct access *a, const struct access *b)
{
    struct finding *finding = finding_about_parameter(&command->call, RULE_ARG_IMAGE_IN_AND_OUT, a->parameter);
    finding_message(finding, " is %sand argument %u '%s' is %sbut both are given the same image",
                    access_qualifier(a->parameter), b->parameter->index, b->parameter->name,
                    access_qualifier(b->parameter));
    relate_object(finding, &a->memory->object);
    finding_close(finding);
}

static void check_images(struct command *command)
{
    FOR_EACH_ACCESS (a, command) {
        for (const struct access *b = command->accesses; a->parameter->kind == PARAMETER_IMAGE && b < a; b++) {
            if (a->memory == b->memory && a->parameter->access != b->parameter->access)
                report_same_image(command, b, a);
        }
    }
}

void check_launch_arguments(struct command *command, const struct kernel *kernel)
{
    const struct signature *signature = kernel->signature;
    bool is_sure = !may_have_unseen(UNSEEN_ARGUMENTS);
    cl_uint unset = 0;
    if (!is_sure)
        unseen_effects_add(UNSEEN_CONTENTS);
    for (cl_uint i = 0; is_sure && i < signature->count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        const struct parameter *parameter = &signature->entries[i].parameter;
        struct object *object = LOAD(argument->object);
        unset += is_unset(argument);
        command->has_rejected_argument |= LOAD(argument->state) == ARGUMENT_REJECTED;
        if (!object || (!object_is_referenced(object) && !check_released(&command->call, parameter, argument, object)))
            continue;
        if (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM)
            use_memory(command, parameter, (struct memory *)object, LOAD(argument->amount));
    }
    if (UNLIKELY(unset))
        report_unset(&command->call, kernel, unset);
    check_images(command);
}
