/* Tracks what buffers hold, and reports one that is filled with numbers of another type than the kernel takes. */
#include "validate/launch/contents.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "validate/footprint/access.h"
#include "validate/launch/argument.h"
#include "validate/launch/unread.h"
#include "validate/launch/unwritten.h"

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
    /* Once the data has been used, the buffer may be reused for results of another type. */
    if (parameter_use(parameter, access->memory) != USE_READ &&
        (LOAD(root->content_was_used) || (access->memory->flags & CL_MEM_WRITE_ONLY))) {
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

static bool is_untouched(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    return footprint && !footprint->reads.count && !footprint->writes.count;
}

void check_contents(struct command *command)
{
    struct kernel *kernel = command->launched;
    FOR_EACH_ACCESS (access, command) {
        if (UNLIKELY(!LOAD(access->memory->root->is_written)))
            check_unwritten(command, access);
        if (!kernel || is_untouched(command, access) || may_have_unseen(UNSEEN_CONTENTS) ||
            moment_is_blocked(&command->moment))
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
                    (access->box.width == root->size || is_wholly_unwritten(root));
    bool is_same = old.class == new.class &&old.size == new.size;
    bool is_typed = access->memory->type == CL_MEM_OBJECT_BUFFER && (is_whole || is_same);
    memory_set_content(root, is_typed ? new : (struct number_type){0}, call_site(&command->call));
}

/* A copy of unwritten memory leaves its destination unwritten. Behind a user event, its source may yet be written. */
static bool copies_nothing(const struct command *command)
{
    const struct access *source = command->accesses;
    return command->kind == COMMAND_COPY && command->access_count == 2 && source->use == USE_READ &&
           is_wholly_unwritten(source->memory->root) && !moment_is_blocked(&command->moment);
}

void record_contents(struct command *command)
{
    track_results(command);
    if (UNLIKELY(copies_nothing(command)))
        return;
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (access->use != USE_READ && !access->parameter)
            record_transfer(command, access);
        else if (!access->parameter && command->kind != COMMAND_COPY && !LOAD(root->content_was_used))
            STORE(root->content_was_used, true); /* by the host */
        if (UNLIKELY(!LOAD(root->is_written)))
            record_written(command, access);
    }
}
