#include "validate/launch/contents.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "validate/api/handle.h"
#include "validate/launch/argument.h"

static bool is_written_by(const struct command *command, const struct memory *root)
{
    FOR_EACH_ACCESS (access, command) {
        if (access->memory->root == root && access->use != USE_READ)
            return true;
    }
    return false;
}

static COLD void check_unwritten(struct command *command, const struct access *access)
{
    /* Copying what was never written does no harm yet, and pinned memory is mapped just to get at its address. */
    const struct memory *root = access->memory->root;
    bool is_pinned = command->kind == COMMAND_MAP && (root->flags & CL_MEM_ALLOC_HOST_PTR);
    if (command->kind == COMMAND_COPY || command->kind == COMMAND_UNMAP || is_pinned ||
        may_have_unseen(UNSEEN_CONTENTS) || moment_is_blocked(&command->moment) || is_written_by(command, root))
        return;
    if (command->launched && access->parameter &&
        signature_ignores_contents(command->launched->signature, access->parameter->index))
        return;
    struct origin origin = command_origin(command);
    struct finding *finding = access->parameter
                                  ? finding_open_for_argument(&command->call, RULE_MEMORY_UNWRITTEN, command->kernel,
                                                              access->parameter->index)
                                  : finding_open_for_kernel(&command->call, RULE_MEMORY_UNWRITTEN, command->kernel);
    if (!finding)
        return;
    finding_message(finding, "%s reads %s, which nothing has written", command_name(&origin).text,
                    access_name(access).text);
    relate_object(finding, &root->object);
    finding_close(finding);
}

static bool are_compatible(struct number_type content, const struct device_type *type)
{
    struct number_type taken = type->number;
    bool is_packed = content.class == NUMBER_INTEGER && content.size == type->size && type->lanes > 1 &&
                     taken.class == NUMBER_INTEGER;
    bool is_half = taken.class == NUMBER_FLOAT && taken.size == sizeof(cl_half) && content.size == sizeof(cl_half);
    return !taken.class || taken.size == 1 || content.size == 1 || is_packed || is_half ||
           (taken.class == content.class && taken.size == content.size);
}

static const char *number_name(struct number_type type)
{
    switch (type.size) {
    case sizeof(cl_short):
        return type.class == NUMBER_FLOAT ? "half" : "short";
    case sizeof(cl_int):
        return type.class == NUMBER_FLOAT ? "float" : "int";
    case sizeof(cl_long):
        return type.class == NUMBER_FLOAT ? "double" : "long";
    default:
        return type.class == NUMBER_FLOAT ? "long double" : "wide integer";
    }
}

static void check_content_type(struct command *command, struct kernel *kernel, const struct access *access)
{
    struct memory *root = access->memory->root;
    struct number_type content = memory_content(root);
    const struct parameter *parameter = access->parameter;
    if (!content.class || (parameter->kind != PARAMETER_GLOBAL && parameter->kind != PARAMETER_CONSTANT))
        return;
    if (are_compatible(content, signature_type(kernel->signature, parameter->index))) {
        if (!LOAD(root->content_was_used))
            STORE(root->content_was_used, true);
        return;
    }
    /* Data that has served its purpose may make way for results of another type. */
    if (access->use != USE_READ && (LOAD(root->content_was_used) || (access->memory->flags & CL_MEM_WRITE_ONLY))) {
        memory_set_content(root, (struct number_type){0}, NULL);
        return;
    }
    struct finding *finding = finding_about_parameter(&command->call, RULE_ARG_BUFFER_TYPE, parameter);
    finding_message(finding, " points to %s, but its buffer was filled from an array of %s", parameter->type_name,
                    number_name(content));
    finding_related(finding, LOAD(root->filled_at), "the buffer was filled here");
    finding_related(finding, LOAD(kernel->arguments[parameter->index].site), "the argument was set here");
    finding_close(finding);
}

/* A parameter that says nothing of its elements may leave anything in the buffer. */
static bool may_change_type(struct kernel *kernel, const struct access *access)
{
    if (access->use == USE_READ || !memory_content(access->memory).class)
        return false;
    struct number_type taken = signature_type(kernel->signature, access->parameter->index)->number;
    return !taken.class || taken.size == 1;
}

void check_contents(struct command *command)
{
    struct kernel *kernel = command->launched;
    FOR_EACH_ACCESS (access, command) {
        if (UNLIKELY(access->use == USE_READ && !LOAD(access->memory->root->is_written)))
            check_unwritten(command, access);
        if (!kernel || may_have_unseen(UNSEEN_CONTENTS) || moment_is_blocked(&command->moment))
            continue;
        if (may_change_type(kernel, access))
            memory_set_content(access->memory, (struct number_type){0}, NULL);
        check_content_type(command, kernel, access);
    }
}

static void record_transfer(struct command *command, const struct access *access)
{
    struct memory *root = access->memory->root;
    struct number_type old = memory_content(root), new = command->content;
    if (command->kind == COMMAND_COPY && command->accesses->use == USE_READ)
        new = memory_content(command->accesses->memory);
    if (old.class == new.class &&old.size == new.size && (!new.class || !LOAD(root->content_was_used)))
        return;
    /* A buffer that is written piece by piece may hold several types. */
    bool is_whole = box_is_range(&access->box) && !access->box.offset &&
                    (access->box.width == root->size || !LOAD(root->is_written));
    bool is_same = old.class == new.class &&old.size == new.size;
    bool is_typed = access->memory->type == CL_MEM_OBJECT_BUFFER && (is_whole || is_same);
    memory_set_content(root, is_typed ? new : (struct number_type){0}, call_site(&command->call));
}

/* A copy of what was never written is no better. Behind a user event, its source may yet be written. */
static bool copies_nothing(const struct command *command)
{
    const struct access *source = command->accesses;
    return command->kind == COMMAND_COPY && command->access_count == 2 && source->use == USE_READ &&
           !LOAD(source->memory->root->is_written) && !moment_is_blocked(&command->moment);
}

void record_contents(struct command *command)
{
    if (UNLIKELY(copies_nothing(command)))
        return;
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (access->use != USE_READ && !access->parameter)
            record_transfer(command, access);
        else if (!access->parameter && command->kind != COMMAND_COPY && !LOAD(root->content_was_used))
            STORE(root->content_was_used, true); /* by the host */
        bool is_pinned = command->kind == COMMAND_MAP && (root->flags & CL_MEM_ALLOC_HOST_PTR);
        if (!LOAD(root->is_written) && (access->use != USE_READ || is_pinned))
            STORE(root->is_written, true);
    }
}
