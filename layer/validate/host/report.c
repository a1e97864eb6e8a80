#include "validate/host/report.h"

#include "host/dwarf/demangle.h"

#include <string.h>

/* What the messages are made of. */
struct subject {
    const struct host_access *access;
    const struct verdict *verdict;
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

static void message_access(struct finding *finding, const struct host_access *access)
{
    size_t size = access->question.size;
    if (access->parameter)
        finding_message(finding, "%s takes %zu byte%s", access->parameter->label, size, plural(size));
    else if (access->count > 1 && access->count != size)
        finding_message(finding, "%s %s %zu elements (%zu bytes) at %s", access->call->api, access->verb, access->count,
                        size, access->name);
    else
        finding_message(finding, "%s %s %zu byte%s at %s", access->call->api, access->verb, size, plural(size),
                        access->name);
}

static void message_room(struct finding *finding, size_t size, size_t offset)
{
    if (offset)
        finding_message(finding, " has only %zu of its %zu bytes left from there", size - offset, size);
    else
        finding_message(finding, " has only %zu byte%s", size, plural(size));
}

static void explain_overflow(struct finding *finding, const struct subject *subject)
{
    const struct verdict *verdict = subject->verdict;
    message_access(finding, subject->access);
    finding_message(finding, ", but '%s'", subject->path);
    if (verdict->part.type != &unknown_type)
        finding_message(finding, " (%s)", subject->type);
    message_room(finding, verdict->fault == FAULT_OVERFLOW ? verdict->object.size : verdict->part.type->size,
                 verdict->part.offset);
    if (subject->access->parameter)
        finding_help(finding, "copy the value into a variable of the parameter's type, and pass that");
}

static void explain_address_of_pointer(struct finding *finding, const struct subject *subject)
{
    const char *path = subject->path;
    const char *inside_library = strstr(path, "._"); /* as in a std::vector */
    message_access(finding, subject->access);
    if (inside_library) {
        int length = (int)(inside_library - path);
        finding_message(finding, ", but it was given the address of '%.*s', not of its contents", length, path);
        finding_help(finding, "pass %.*s.data(), or get() for a smart pointer", length, path);
    } else {
        finding_message(finding, ", but it was given the address of the pointer '%s' (%s), not what that points at",
                        path, subject->type);
        finding_help(finding, "pass %s, not &%s", path, path);
    }
}

static void explain_type(struct finding *finding, const struct subject *subject)
{
    const struct question *question = &subject->access->question;
    const struct host_type *given = subject->verdict->part.type;
    finding_message(finding, "%s is %s, but ", subject->label, subject->access->parameter->type_name);
    if (subject->verdict->object.variable->name)
        finding_message(finding, "'%s' is %s", subject->path, subject->type);
    else
        finding_message(finding, "the value given is %s", subject->verdict->object.variable->type->name);
    if (given->size > question->size)
        finding_message(finding, ", of whose %zu bytes only %zu are passed", given->size, question->size);
    if (subject->access->type->name)
        finding_help(finding, "pass a cl_%s", subject->access->type->name);
}

static void explain_element_width(struct finding *finding, const struct subject *subject)
{
    finding_message(finding, "%s has elements of %zu bytes, but '%s' is %s, which has %zu", subject->label,
                    sizeof(size_t), subject->path, subject->type, subject->verdict->part.type->size);
}

static void explain_partly_filled(struct finding *finding, const struct subject *subject)
{
    unsigned stored = subject->access->question.stored;
    finding_message(finding, "%s stores %u byte%s, but '%s' is %s, which has %zu; the rest keeps its old contents",
                    subject->access->call->api, stored, plural(stored), subject->path, subject->type,
                    subject->verdict->part.type->size);
}

static const struct {
    enum rule rule;
    void (*explain)(struct finding *, const struct subject *);
} faults[] = {
    [FAULT_OVERFLOW] = {RULE_HOST_OVERFLOW, explain_overflow},
    [FAULT_MEMBER_OVERFLOW] = {RULE_HOST_OVERFLOW, explain_overflow},
    [FAULT_ADDRESS_OF_POINTER] = {RULE_HOST_ADDRESS_OF_POINTER, explain_address_of_pointer},
    [FAULT_TYPE] = {RULE_ARG_TYPE_MISMATCH, explain_type},
    [FAULT_NARROWED] = {RULE_ARG_NARROWED, explain_type},
    [FAULT_ELEMENT_WIDTH] = {RULE_HOST_ELEMENT_WIDTH, explain_element_width},
    [FAULT_PARTLY_FILLED] = {RULE_HOST_PARTLY_FILLED, explain_partly_filled},
};

static struct finding *open_finding(const struct host_access *access, enum rule rule)
{
    return finding_open_for_kernel(access->call, rule, access->parameter ? access->parameter->kernel : NULL);
}

/* As the program would write it: rows[2].sum, settings->factor or *count. */
static void name_part(struct text *name, const struct verdict *verdict, uintptr_t address)
{
    const struct variable *variable = verdict->object.variable;
    struct text steps = {0};
    describe_path(&steps, (struct part){variable->type, address - verdict->object.start}, verdict->part.type);
    const char *root = variable->name ? demangle(variable->name) : "value", *rest = text_string(&steps);
    if (!variable->is_referent)
        text_printf(name, "%s%s", root, rest);
    else if (rest[0] == '.')
        text_printf(name, "%s->%s", root, rest + 1);
    else
        text_printf(name, rest[0] ? "(*%s)%s" : "*%s%s", root, rest);
    text_free(&steps);
}

COLD static void explain_fault(struct finding *finding, const struct host_access *access, const struct verdict *verdict)
{
    const struct variable *variable = verdict->object.variable;
    struct text path = {0};
    name_part(&path, verdict, access->question.address);

    const char *label = access->parameter ? access->parameter->label : access->name;
    faults[verdict->fault].explain(
        finding, &(struct subject){access, verdict, label, text_string(&path), verdict->part.type->name});
    text_free(&path);
    note_declaration(finding, variable);
    if (access->parameter && access->parameter->prototype)
        finding_note(finding, "%s", access->parameter->prototype);
    finding_close(finding);
}

void report_host_fault(const struct host_access *access, const struct verdict *verdict)
{
    struct finding *finding = faults[verdict->fault].explain ? open_finding(access, faults[verdict->fault].rule) : NULL;
    if (finding)
        explain_fault(finding, access, verdict);
}

struct tally *tally_of_host_fault(struct call *call, const struct verdict *verdict, const char *kernel)
{
    return faults[verdict->fault].explain ? finding_tally(call, faults[verdict->fault].rule, kernel) : NULL;
}

static void note_block(struct finding *finding, const struct heap_block *block)
{
    if (block->freed)
        finding_related(finding, heap_block_freed_at(block), "the block was freed here");
    finding_related(finding, heap_block_allocated_at(block), "the block was allocated here");
}

void report_heap_fault(const struct host_access *access, const struct heap_block *block)
{
    struct finding *finding = open_finding(access, block->freed ? RULE_HOST_FREED : RULE_HOST_OVERFLOW);
    if (!finding)
        return;
    if (block->freed) {
        finding_message(finding, "%s points into a heap block of %zu byte%s that has been freed", access->name,
                        block->size, plural(block->size));
    } else {
        message_access(finding, access);
        finding_message(finding, ", but the heap block");
        message_room(finding, block->size, access->question.address - block->start);
    }
    note_block(finding, block);
    finding_close(finding);
}

void report_unterminated(const struct host_access *access, const struct host_object *object,
                         const struct heap_block *block)
{
    struct finding *finding = open_finding(access, RULE_HOST_UNTERMINATED);
    if (!finding)
        return;
    finding_message(finding, "%s must end in a zero, but there is none in the %zu bytes of ", access->name,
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
