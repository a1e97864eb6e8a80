/* Knows the built-in functions by their names. */
#include "rewrite/builtins.h"

#include "rewrite/pointers.h"

#include <string.h>

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names;
}

#define IS_ONE_OF(name, ...) is_one_of(name, (const char *const[]){__VA_ARGS__, NULL})

/* Conversion to the generic space is left to the call, so that the check knows the true one. */
static void add_access(struct operation *operation, struct node *argument, enum twin_action action)
{
    if (!argument || argument->shape != SHAPE_POINTER)
        return;
    struct node *pointer = argument;
    while (pointer->kind == NODE_CONVERSION && pointer->first->shape == SHAPE_POINTER)
        pointer = pointer->first;
    operation->accesses[operation->access_count++] = (struct access){
        .node = argument, .action = action, .space = target_space_of(pointer->type), .pointer = pointer};
}

static void read_atomic(struct operation *operation, struct node *call)
{
    bool initializes = strcmp(call->name, "atomic_init") == 0;
    enum twin_action action = TWIN_UPDATES_ATOMICALLY;
    if (starts_with(call->name, "atomic_load"))
        action = TWIN_READS;
    else if (initializes || starts_with(call->name, "atomic_store") || starts_with(call->name, "atomic_flag_clear"))
        action = TWIN_WRITES;
    add_access(operation, call->first, action);
    operation->accesses[0].is_atomic = !initializes;
    if (starts_with(call->name, "atomic_compare_exchange"))
        add_access(operation, call->first->next, TWIN_UPDATES);
}

static enum operation_kind read_accesses(struct operation *operation, struct node *call)
{
    const char *name = call->name;
    if (starts_with(name, "vload") || starts_with(name, "vstore")) {
        add_access(operation, call->last, starts_with(name, "vload") ? TWIN_READS : TWIN_WRITES);
        return OPERATION_VECTOR;
    }
    if (starts_with(name, "atomic_") || starts_with(name, "atom_")) {
        read_atomic(operation, call);
        return OPERATION_ATOMIC;
    }
    if (IS_ONE_OF(name, "fract", "frexp", "lgamma_r", "modf", "remquo", "sincos")) {
        add_access(operation, call->last, TWIN_WRITES);
        return OPERATION_OUTPUT;
    }
    if (IS_ONE_OF(name, "async_work_group_copy", "async_work_group_strided_copy")) {
        add_access(operation, call->first, TWIN_WRITES);
        add_access(operation, call->first->next, TWIN_READS);
        return OPERATION_COPY;
    }
    return OPERATION_BUILTIN;
}

void read_builtin(struct operation *operation, struct node *call)
{
    *operation = (struct operation){.node = call};
    enum operation_kind kind = read_accesses(operation, call);
    if (operation->access_count)
        operation->kind = kind;
    else
        operation->kind =
            IS_ONE_OF(call->name, "barrier", "work_group_barrier") ? OPERATION_BARRIER : OPERATION_BUILTIN;
}

/* Some arguments must be constants, and images and the like cannot be copied. */
static const char *hoist_argument(struct rewriter *rewriter, const struct operation *operation, struct node *argument)
{
    for (unsigned i = 0; i < operation->access_count; i++)
        if (operation->accesses[i].node == argument && !is_literal(argument))
            return hoist(rewriter, operation->accesses[i].pointer);
    bool is_event = clang_getCanonicalType(argument->type).kind == CXType_OCLEvent;
    bool is_held = is_event ? unconverted(argument)->shape != SHAPE_INTEGER : is_value(argument->shape);
    if (is_held && !is_literal(argument))
        return hoist(rewriter, argument);
    struct text text = {0}, *out = rewriter->out;
    rewriter->out = &text;
    emit(rewriter, argument);
    rewriter->out = out;
    return format("(%s)", text_string(&text));
}

/* vload4, vstore_half_rte, vloada_half3 and so on. */
static void measure_vector(struct operation *operation, struct access *access, const char *pointer)
{
    const char *name = operation->node->name;
    unsigned long count = strtoul(name + strcspn(name, "123468"), NULL, 10);
    count = count ? count : 1;
    bool is_aligned = strstr(name, "a_half");
    unsigned long step = is_aligned && count == 3 ? 4 : count;
    const char *element = strstr(name, "_half") ? "2UL" : format("sizeof *%s", pointer);
    const char *offset = operation->arguments[child_count(operation->node) - 2];
    access->start = format("(%s + %lu * (size_t)%s)", pointer, step, offset);
    access->size = format("(%lu * %s)", count, element);
    access->alignment = format("(%lu * %s)", is_aligned ? step : 1, element);
    if (access->action == TWIN_WRITES)
        operation->value = operation->arguments[0];
}

static void measure(struct operation *operation, struct access *access, const char *pointer)
{
    access->pointer->temporary = access->start = pointer;
    access->size = format("sizeof *%s", pointer);
    access->alignment = format("__alignof__(*%s)", pointer);
    if (operation->kind == OPERATION_VECTOR)
        measure_vector(operation, access, pointer);
    if (operation->kind == OPERATION_COPY) {
        if (strstr(operation->node->name, "strided") && access->space != SPACE_LOCAL)
            access->stride = operation->arguments[3];
        access->size = format("focal_span((size_t)%s, (size_t)%s, %s)", operation->arguments[2],
                              access->stride ? access->stride : "1", access->size);
    }
    access->address = format("FOCAL_ADDRESS(%s)", access->start);
}

void hoist_builtin(struct rewriter *rewriter, struct operation *operation)
{
    bool is_one_element = operation->kind == OPERATION_ATOMIC || operation->kind == OPERATION_OUTPUT;
    for (struct access *access = operation->accesses; access < operation->accesses + operation->access_count; access++)
        access->bounds = bounds_of_pointer(rewriter, access->pointer, is_one_element ? ROWS_ALWAYS : ROWS_NEVER);
    unsigned count = 0;
    FOR_EACH_NODE (argument, operation->node)
        argument->temporary = operation->arguments[count++] = hoist_argument(rewriter, operation, argument);
    for (struct access *access = operation->accesses; access < operation->accesses + operation->access_count; access++)
        measure(operation, access, access->node->temporary);
}
