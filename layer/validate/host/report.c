/* Words the findings about host variables and heap blocks. */
#include "validate/host/report.h"

#include "base/sizes.h"
#include "host/dwarf/demangle.h"
#include "host/variables/described.h"

#include <string.h>

/* What the messages are made of. */
struct message_parts {
    const struct checked_pointer *pointer;
    const struct check_result *result;
    const char *label; /* the kernel's parameter, or the function's */
    const char *path;  /* to the part at fault, without quotes */
    const char *type;
};

void message_variable(struct finding *finding, const struct variable *variable)
{
    finding_message(finding, "'%s'", demangle(variable->name));
}

void note_declaration(struct finding *finding, const struct variable *variable)
{
    if (variable->declared.file && variable->declared.line)
        finding_related_at(finding, &variable->declared, "'%s' is declared here", variable->name);
}

static void message_use(struct finding *finding, const struct checked_pointer *pointer)
{
    size_t size = pointer->use.size;
    if (pointer->parameter)
        finding_message(finding, "%s takes %zu byte%s", pointer->parameter->label, size, plural(size));
    else if (pointer->count > 1 && pointer->count != size)
        finding_message(finding, "%s %s %zu elements (%zu bytes) at %s", pointer->call->api, pointer->verb,
                        pointer->count, size, pointer->name);
    else
        finding_message(finding, "%s %s %zu byte%s at %s", pointer->call->api, pointer->verb, size, plural(size),
                        pointer->name);
}

static void message_room(struct finding *finding, size_t size, size_t offset)
{
    if (offset)
        finding_message(finding, " has only %zu of its %zu bytes left from there", size - offset, size);
    else
        finding_message(finding, " has only %zu byte%s", size, plural(size));
}

static void explain_overflow(struct finding *finding, const struct message_parts *parts)
{
    const struct check_result *result = parts->result;
    message_use(finding, parts->pointer);
    finding_message(finding, ", but '%s'", parts->path);
    if (result->part.type != &unknown_type)
        finding_message(finding, " (%s)", parts->type);
    message_room(finding, result->fault == FAULT_OVERFLOW ? result->object.size : result->part.type->size,
                 result->part.offset);
    if (parts->pointer->parameter)
        finding_help(finding, "copy the value into a variable of the parameter's type, and pass that");
}

static void explain_address_of_pointer(struct finding *finding, const struct message_parts *parts)
{
    const char *path = parts->path;
    const char *inside_library = strstr(path, "._"); /* as in a std::vector */
    message_use(finding, parts->pointer);
    if (inside_library) {
        int length = (int)(inside_library - path);
        finding_message(finding, ", but it was given the address of '%.*s', not of its contents", length, path);
        finding_help(finding, "pass %.*s.data(), or get() for a smart pointer", length, path);
    } else {
        finding_message(finding, ", but it was given the address of the pointer '%s' (%s), not what that points at",
                        path, parts->type);
        finding_help(finding, "pass %s, not &%s", path, path);
    }
}

static void explain_type(struct finding *finding, const struct message_parts *parts)
{
    const struct pointer_use *use = &parts->pointer->use;
    const struct host_type *given = parts->result->part.type;
    finding_message(finding, "%s is %s, but ", parts->label, parts->pointer->parameter->type_name);
    if (parts->result->object.variable->name)
        finding_message(finding, "'%s' is %s", parts->path, parts->type);
    else
        finding_message(finding, "the value given is %s", parts->result->object.variable->type->name);
    if (given->size > use->size)
        finding_message(finding, ", of whose %zu bytes only %zu are passed", given->size, use->size);
    if (parts->pointer->type->name)
        finding_help(finding, "pass a %s%s", described_data.variable ? "pyopencl.cltypes." : "cl_",
                     parts->pointer->type->name);
}

static void explain_element_width(struct finding *finding, const struct message_parts *parts)
{
    finding_message(finding, "%s has elements of %zu bytes, but '%s' is %s, which has %zu", parts->label,
                    sizeof(size_t), parts->path, parts->type, parts->result->part.type->size);
}

static void explain_partly_filled(struct finding *finding, const struct message_parts *parts)
{
    unsigned stored = parts->pointer->use.stored;
    finding_message(finding, "%s stores %u byte%s, but '%s' is %s, which has %zu; the rest keeps its old contents",
                    parts->pointer->call->api, stored, plural(stored), parts->path, parts->type,
                    parts->result->part.type->size);
}

static const struct {
    enum rule rule;
    void (*explain)(struct finding *, const struct message_parts *);
} faults[] = {
    [FAULT_OVERFLOW] = {RULE_HOST_OVERFLOW, explain_overflow},
    [FAULT_MEMBER_OVERFLOW] = {RULE_HOST_OVERFLOW, explain_overflow},
    [FAULT_ADDRESS_OF_POINTER] = {RULE_HOST_ADDRESS_OF_POINTER, explain_address_of_pointer},
    [FAULT_TYPE] = {RULE_ARG_TYPE_MISMATCH, explain_type},
    [FAULT_NARROWED] = {RULE_ARG_NARROWED, explain_type},
    [FAULT_ELEMENT_WIDTH] = {RULE_HOST_ELEMENT_WIDTH, explain_element_width},
    [FAULT_PARTLY_FILLED] = {RULE_HOST_PARTLY_FILLED, explain_partly_filled},
};

static struct finding *open_finding(const struct checked_pointer *pointer, enum rule rule)
{
    const struct parameter *parameter = pointer->parameter;
    return parameter ? finding_open_for_argument(pointer->call, rule, parameter->kernel, parameter->index)
                     : finding_open_for_parameter(pointer->call, rule, pointer->name);
}

/* As the program would write it: rows[2].sum, settings->factor or *count. */
static void name_part(struct text *name, const struct check_result *result, uintptr_t address)
{
    const struct variable *variable = result->object.variable;
    struct text steps = {0};
    describe_path(&steps, (struct part){variable->type, address - result->object.start}, result->part.type);
    const char *root = variable->name ? demangle(variable->name) : "value", *rest = text_string(&steps);
    if (!variable->is_referent)
        text_printf(name, "%s%s", root, rest);
    else if (rest[0] == '.')
        text_printf(name, "%s->%s", root, rest + 1);
    else
        text_printf(name, rest[0] ? "(*%s)%s" : "*%s%s", root, rest);
    text_free(&steps);
}

COLD static void explain_fault(struct finding *finding, const struct checked_pointer *pointer,
                               const struct check_result *result)
{
    const struct variable *variable = result->object.variable;
    struct text path = {0};
    name_part(&path, result, pointer->use.address);

    const char *label = pointer->parameter ? pointer->parameter->label : pointer->name;
    faults[result->fault].explain(
        finding, &(struct message_parts){pointer, result, label, text_string(&path), result->part.type->name});
    text_free(&path);
    note_declaration(finding, variable);
    if (pointer->parameter && pointer->parameter->prototype)
        finding_note(finding, "%s", pointer->parameter->prototype);
    if (pointer->parameter && pointer->parameter->resolution)
        finding_note(finding, "%s", pointer->parameter->resolution);
    finding_close(finding);
}

void report_host_fault(const struct checked_pointer *pointer, const struct check_result *result)
{
    struct finding *finding = faults[result->fault].explain ? open_finding(pointer, faults[result->fault].rule) : NULL;
    if (finding)
        explain_fault(finding, pointer, result);
}

struct repeat_counter *counter_of_host_fault(struct call *call, const struct check_result *result,
                                             const struct parameter *parameter)
{
    return faults[result->fault].explain
               ? finding_counter(call, faults[result->fault].rule, parameter->kernel, parameter->index)
               : NULL;
}

static void note_block(struct finding *finding, const struct heap_block *block)
{
    if (block->freed)
        finding_related(finding, heap_block_freed_at(block), "the block was freed here");
    finding_related(finding, heap_block_allocated_at(block), "the block was allocated here");
}

void report_heap_fault(const struct checked_pointer *pointer, const struct heap_block *block)
{
    struct finding *finding = open_finding(pointer, block->freed ? RULE_HOST_FREED : RULE_HOST_OVERFLOW);
    if (!finding)
        return;
    if (block->freed) {
        finding_message(finding, "%s points into a heap block of %zu byte%s that has been freed", pointer->name,
                        block->size, plural(block->size));
    } else {
        message_use(finding, pointer);
        finding_message(finding, ", but the heap block");
        message_room(finding, block->size, pointer->use.address - block->start);
    }
    note_block(finding, block);
    finding_close(finding);
}

void report_vector_overflow(const struct checked_pointer *pointer, const struct host_vector *vector)
{
    struct finding *finding = open_finding(pointer, RULE_HOST_OVERFLOW);
    if (!finding)
        return;
    size_t offset = pointer->use.address - vector->start;
    message_use(finding, pointer);
    finding_message(finding, ", but the vector '%s'", vector->variable->name);
    if (!vector->size)
        finding_message(finding, " is empty");
    else
        message_room(finding, vector->size, size_min(offset, vector->size));
    note_declaration(finding, vector->variable);
    if (size_add(offset, pointer->use.size) <= vector->capacity)
        finding_help(finding, "its capacity of %zu bytes does not count: call resize(), not reserve()",
                     vector->capacity);
    finding_close(finding);
}

void report_unterminated(const struct checked_pointer *pointer, const struct host_object *object,
                         const struct heap_block *block)
{
    struct finding *finding = open_finding(pointer, RULE_HOST_UNTERMINATED);
    if (!finding)
        return;
    finding_message(finding, "%s must end in a zero, but there is none in the %zu bytes of ", pointer->name,
                    object ? object->size : block->size);
    if (object) {
        message_variable(finding, object->variable);
        note_declaration(finding, object->variable);
    } else {
        finding_message(finding, "its heap block");
        note_block(finding, block);
    }
    finding_close(finding);
}
