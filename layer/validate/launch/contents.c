/* Tracks what buffers hold, and reports one that is filled with numbers of another type than the kernel takes. */
#include "validate/launch/contents.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "validate/footprint/access.h"
#include "validate/host/pointer_use.h"
#include "validate/launch/argument.h"
#include "validate/launch/array_layout.h"
#include "validate/launch/unread.h"
#include "validate/launch/unwritten.h"
#include "validate/types/structs.h"

static const struct content no_content;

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

static void close_with_history(struct finding *finding, const struct kernel *kernel, const struct access *access)
{
    finding_related(finding, LOAD(access->memory->root->filled_at), "the buffer was filled here");
    finding_related(finding, LOAD(kernel->arguments[access->parameter->index].site), "the argument was set here");
    finding_close(finding);
}

/* Once the data has been used, or if it was only a fill, the buffer may be reused for results of another type. */
static bool may_be_reused(const struct command *command, const struct access *access, struct content content)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    return parameter_use(access->parameter, access->memory) != USE_READ &&
           (LOAD(access->memory->root->content_was_used) || (access->memory->flags & CL_MEM_WRITE_ONLY) ||
            (content.is_pattern && footprint && !footprint->reads.count));
}

static void check_content_type(struct command *command, struct kernel *kernel, const struct access *access)
{
    struct memory *root = access->memory->root;
    struct content content = memory_content(root);
    const struct parameter *parameter = access->parameter;
    if (!content_has_type(content) || (parameter->kind != PARAMETER_GLOBAL && parameter->kind != PARAMETER_CONSTANT))
        return;
    const struct device_type *type = signature_type(kernel->signature, parameter->index);
    bool has_other_numbers = content.number.class && !are_compatible(content.number, type);
    bool is_reusable = may_be_reused(command, access, content);
    struct finding *finding = NULL;
    if (has_other_numbers && !is_reusable) {
        finding = finding_about_parameter(&command->call, RULE_ARG_BUFFER_TYPE, parameter);
        finding_message(finding, " points to %s, but its buffer was filled from %s of %s", parameter->type_name,
                        content.is_pattern ? "a pattern" : "an array", number_name(content.number));
    } else if (!is_reusable && !access->box.offset) {
        finding = check_struct(&command->call, kernel->signature, parameter->index, content);
    }
    if (UNLIKELY(finding))
        close_with_history(finding, kernel, access);
    /* A kernel that takes bytes or another struct may leave anything in the buffer. */
    bool is_known =
        content.number.class ? type->number.size > 1
                             : LOAD(kernel->signature->entries[parameter->index].matching_record) == content.record &&
                                   type->size == content.record->size;
    if ((has_other_numbers && is_reusable) || (access->use != USE_READ && !is_known))
        memory_set_content(root, no_content, NULL);
    else if (!has_other_numbers && !LOAD(root->content_was_used))
        STORE(root->content_was_used, true);
}

static void check_result_type(struct command *command, const struct access *access)
{
    struct number_type wanted = command->content.number;
    struct number_type result = {NUMBER_FLOAT, LOAD(access->memory->root->result_size)};
    if (!result.size || wanted.class != NUMBER_FLOAT || wanted.size == result.size || wanted.size < sizeof(cl_float) ||
        access->box.offset || may_have_unseen(UNSEEN_CONTENTS) || moment_is_blocked(&command->moment))
        return;
    struct finding *finding = finding_open(&command->call, RULE_ARG_RESULT_TYPE);
    finding_message(finding, "%s reads into %ss, but a kernel has written %ss to the buffer", command->call.api,
                    number_name(wanted), number_name(result));
    finding_related(finding, LOAD(access->memory->root->result_made_at), "the kernel was launched here");
    finding_help(finding, "read into an array of cl_%s", number_name(result));
    finding_close(finding);
}

/* 0 unless the access leaves floats or doubles at the start of its buffer. A wrong upload has had its own finding. */
static uint8_t size_of_results(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = access->parameter ? footprint_of_access(command, access) : NULL;
    if (!footprint || !footprint->writes.count || footprint->writes.regions->box.offset || access->memory->offset ||
        LOAD(access->memory->root->content_is_unchecked) || moment_is_blocked(&command->moment))
        return 0;
    const struct device_type *type = signature_type(command->launched->signature, access->parameter->index);
    struct number_type content = memory_content(access->memory).number;
    const struct body_access *write = footprint->writes.certain;
    bool may_be_cast = write ? write->size > type->size
                             : body_objects(command->footprint->body)[access->parameter->index].use & OBJECT_ESCAPES;
    return type->number.class == NUMBER_FLOAT && type->number.size >= sizeof(cl_float) && !may_be_cast &&
                   (!content.class || are_compatible(content, type))
               ? type->number.size
               : 0;
}

static void record_result(struct command *command, const struct access *access)
{
    struct memory *root = access->memory->root;
    uint8_t size = size_of_results(command, access);
    if (size != LOAD(root->result_size))
        STORE(root->result_size, size);
    if (size)
        STORE(root->result_made_at, call_site(&command->call));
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
        if (UNLIKELY(LOAD(access->memory->object.attachments)))
            check_array_layout(command, access);
        if (LOAD(access->memory->root->content_is_unchecked))
            continue;
        if (!kernel && command->destination.base && access->use == USE_READ)
            check_result_type(command, access);
        if (!kernel || is_untouched(command, access) || may_have_unseen(UNSEEN_CONTENTS) ||
            moment_is_blocked(&command->moment))
            continue;
        check_content_type(command, kernel, access);
    }
}

static void record_transfer(struct command *command, const struct access *access)
{
    struct memory *root = access->memory->root;
    struct content old = memory_content(root), new = command->content;
    if (command->kind == COMMAND_COPY && command->accesses->use == USE_READ)
        new = LOAD(command->accesses->memory->root->content_is_unchecked) ? no_content
                                                                          : memory_content(command->accesses->memory);
    bool is_same = is_same_number(old.number, new.number) && old.record == new.record;
    if (is_same && old.is_pattern == new.is_pattern && (!content_has_type(new) || !LOAD(root->content_was_used)))
        return;
    /* A buffer that is written piece by piece may hold several types. */
    bool is_whole = box_is_range(&access->box) && !access->box.offset &&
                    (access->box.width == root->size || is_wholly_unwritten(root));
    bool is_typed = access->memory->type == CL_MEM_OBJECT_BUFFER && (is_whole || is_same);
    if (command->kind == COMMAND_COPY && command->accesses->box.offset)
        new.record = NULL;
    memory_set_content(root, is_typed ? new : no_content, call_site(&command->call));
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
        if (access->use != USE_READ)
            record_result(command, access);
        if (access->use != USE_READ && !access->parameter)
            record_transfer(command, access);
        else if (!access->parameter && command->kind != COMMAND_COPY && !LOAD(root->content_was_used))
            STORE(root->content_was_used, true); /* by the host */
        if (UNLIKELY(!LOAD(root->is_written)))
            record_written(command, access);
    }
}

void declare_contents(struct memory *memory, const struct host_type *array, const struct site *site)
{
    const struct host_type *record = array ? record_at((struct part){array, 0}, memory->size) : NULL;
    struct content content = {.is_repeated = record && memory->size > record->size, .record = record};
    if (array)
        content.number = array->number;
    memory_set_content(memory, content, site);
    STORE(memory->root->content_is_unchecked, false);
    STORE(memory->root->result_size, 0);
}

void stop_checking_contents(struct memory *memory)
{
    STORE(memory->root->content_is_unchecked, true);
}
