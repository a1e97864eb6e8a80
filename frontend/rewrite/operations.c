/* An operation becomes a statement expression: its operands, the checks, and the operation itself if they allow it. */
#include "rewrite/operations.h"

#include "rewrite/builtins.h"
#include "rewrite/lvalues.h"
#include "rewrite/pointers.h"

#include <stddef.h>
#include <string.h>

/* An operation, and a bit for each of `rewriter->passes` that hears it. */
struct hearing {
    struct rewriter *rewriter;
    struct operation operation;
    uint32_t passes;
};

enum moment { CHECK, BEFORE, AFTER };

static void tell_passes(struct hearing *hearing, enum moment moment)
{
    for (size_t i = 0; i < hearing->rewriter->passes.count; i++) {
        const struct pass *pass = hearing->rewriter->passes.items[i];
        void (*hook)(struct rewriter *, struct operation *) = moment == CHECK    ? pass->check
                                                              : moment == BEFORE ? pass->before
                                                                                 : pass->after;
        if (hook && hearing->passes >> i & 1)
            hook(hearing->rewriter, &hearing->operation);
    }
}

static void tell_passes_if_allowed(struct hearing *hearing, enum moment moment)
{
    struct rewriter *rewriter = hearing->rewriter;
    struct text said = {0}, *out = rewriter->out;
    rewriter->out = &said;
    tell_passes(hearing, moment);
    rewriter->out = out;
    if (said.length)
        put(rewriter, "if (%s) { %s} ", hearing->operation.allowed ? hearing->operation.allowed : "1", said.bytes);
    text_free(&said);
}

void require(struct rewriter *rewriter, struct operation *operation, const char *format, ...)
{
    if (operation->allowed)
        put(rewriter, "%s = %s && (", operation->allowed, operation->allowed);
    else
        put(rewriter, "bool %s = (", operation->allowed = new_name(rewriter, "allowed"));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(rewriter->out, format, arguments);
    va_end(arguments);
    put(rewriter, "); ");
}

const char *bounds_of_access(struct rewriter *rewriter, struct access *access)
{
    if (!access->bounds) {
        access->bounds = new_bounds(rewriter);
        put_variable_bounds(rewriter, access->variable, access->bounds);
    }
    return access->bounds;
}

/* `p` in `*p++` and `(int *)(p + 1)`. */
static const struct node *named_part(const struct node *pointer)
{
    pointer = unconverted(pointer);
    if (pointer->kind == NODE_CAST && pointer->first->shape == SHAPE_POINTER)
        return named_part(pointer->first);
    if (pointer->kind == NODE_INCREMENT)
        return named_part(pointer->first);
    if (pointer->kind == NODE_BINARY)
        return named_part(pointer->last->shape == SHAPE_POINTER ? pointer->last : pointer->first);
    if (!has_symbol(pointer, NODE_UNARY, "&"))
        return pointer;
    const struct node *lvalue = unwrapped(pointer->first);
    return lvalue->kind == NODE_SUBSCRIPT ? named_part(subscripted(lvalue)) : lvalue;
}

struct site site_of_access(const struct rewriter *rewriter, const struct operation *operation,
                           const struct access *access, enum twin_check check)
{
    bool is_call = operation->node->kind == NODE_CALL;
    const struct node *root = access->pointer ? access->pointer : root_of(access->node);
    struct site site = {.check = check,
                        .action = access->action,
                        .node = is_call && operation->access_count == 1 ? operation->node : access->node,
                        .name = name_of_node(rewriter, named_part(root)),
                        .builtin = is_call ? operation->node->name : NULL,
                        .element = access->pointer ? element_of(unconverted(root)->type) : root->type,
                        .is_provable =
                            access->lvalue && (access->space == SPACE_GLOBAL || access->space == SPACE_CONSTANT)};
    while (!access->pointer && shape_of(site.element) == SHAPE_ARRAY)
        site.element = element_of(site.element);
    return site;
}

/* Declares `name` as `expression`, or as zero if the operation is not allowed. */
static void put_result(struct hearing *hearing, const char *name, const char *expression, enum shape shape)
{
    const char *allowed = hearing->operation.allowed;
    put(hearing->rewriter, "FOCAL_TYPE((%s)) %s = ", expression, name);
    if (!allowed)
        put(hearing->rewriter, "%s; ", expression);
    else if (shape == SHAPE_RECORD)
        put(hearing->rewriter, "%s ? %s : (__typeof__(%s)){}; ", allowed, expression, name);
    else
        put(hearing->rewriter, "0; if (%s) %s = %s; ", allowed, name, expression);
}

static void put_if_allowed(struct hearing *hearing, const char *statement)
{
    if (hearing->operation.allowed)
        put(hearing->rewriter, "if (%s) ", hearing->operation.allowed);
    put(hearing->rewriter, "%s; ", statement);
}

static void put_load(struct hearing *hearing)
{
    struct operation *operation = &hearing->operation;
    hoist_lvalue(hearing->rewriter, &operation->accesses[0]);
    tell_passes(hearing, CHECK);
    tell_passes_if_allowed(hearing, BEFORE);
    operation->value = new_name(hearing->rewriter, "value");
    put_result(hearing, operation->value, operation->accesses[0].lvalue, operation->node->shape);
    tell_passes_if_allowed(hearing, AFTER);
    put(hearing->rewriter, "%s; ", operation->value);
}

static void put_assignment(struct hearing *hearing)
{
    tell_passes_if_allowed(hearing, BEFORE);
    put_if_allowed(hearing, format("%s = %s", hearing->operation.accesses[0].lvalue, hearing->operation.value));
    tell_passes_if_allowed(hearing, AFTER);
}

/* The right side comes first, as with clang. */
static void put_store(struct hearing *hearing)
{
    struct rewriter *rewriter = hearing->rewriter;
    struct operation *operation = &hearing->operation;
    operation->value = new_name(rewriter, "value");
    put(rewriter, "FOCAL_TYPE((%s)) %s = (", text_of_node(rewriter, operation->node->first), operation->value);
    emit(rewriter, operation->node->last);
    put(rewriter, "); ");
    hoist_lvalue(rewriter, &operation->accesses[0]);
    tell_passes(hearing, CHECK);
    put_assignment(hearing);
    put(rewriter, "%s; ", operation->value);
}

/* A product stays one, since the compiler may fuse it with the addition, which changes the last bit. */
static const char *hoist_factors(struct rewriter *rewriter, struct node *node)
{
    struct node *inner = unconverted(node);
    if (scalar_shape_of(inner->type) != SHAPE_FLOAT)
        return hoist(rewriter, node);
    if (has_symbol(inner, NODE_UNARY, "-"))
        return format("(-%s)", hoist_factors(rewriter, inner->first));
    if (!has_symbol(inner, NODE_BINARY, "*"))
        return hoist(rewriter, node);
    const char *left = hoist(rewriter, inner->first);
    return format("(%s * %s)", left, hoist(rewriter, inner->last));
}

static void put_update(struct hearing *hearing)
{
    struct rewriter *rewriter = hearing->rewriter;
    struct operation *operation = &hearing->operation;
    struct node *node = operation->node, *right = node->kind == NODE_ASSIGNMENT ? node->last : NULL;
    const char *hoisted = right && has_side_effects(right) ? hoist_factors(rewriter, right) : NULL;
    hoist_lvalue(rewriter, &operation->accesses[0]);
    tell_passes(hearing, CHECK);

    const char *old = operation->old_value = new_name(rewriter, "old");
    const char *value = operation->value = new_name(rewriter, "value");
    put_result(hearing, old, operation->accesses[0].lvalue, node->shape);
    put(rewriter, "__typeof__(%s) %s = %s; %s %s %s", old, value, old, value, node->symbol, hoisted ? hoisted : "");
    if (right && !hoisted)
        emit(rewriter, right);
    put(rewriter, "; ");
    put_assignment(hearing);
    put(rewriter, "%s; ", node->is_postfix ? old : value);
}

/* The whole group must make a copy and wait for it, so one that is not allowed is made with no elements. */
static const char *call_text(const struct rewriter *rewriter, const struct operation *operation)
{
    const struct node *call = operation->node;
    struct text text = {0};
    text_append(&text, rewriter->program.text + call->start,
                (call->first ? call->first->start : call->end - 1) - call->start);
    for (unsigned i = 0; i < child_count(call); i++) {
        text_printf(&text, "%s", i ? ", " : "");
        if (i == 2 && operation->kind == OPERATION_COPY && operation->allowed)
            text_printf(&text, "%s ? (size_t)%s : 0", operation->allowed, operation->arguments[i]);
        else
            text_printf(&text, "%s", operation->arguments[i]);
    }
    text_printf(&text, ")");
    return text_string(&text);
}

static void put_builtin(struct hearing *hearing)
{
    struct rewriter *rewriter = hearing->rewriter;
    struct operation *operation = &hearing->operation;
    enum shape shape = operation->node->shape;
    hoist_builtin(rewriter, operation);
    tell_passes(hearing, CHECK);
    tell_passes_if_allowed(hearing, BEFORE);
    const char *call = call_text(rewriter, operation);
    if (shape != SHAPE_NONE)
        operation->value = new_name(rewriter, "value");
    if (shape == SHAPE_NONE)
        put_if_allowed(hearing, call);
    else if (is_value(shape))
        put_result(hearing, operation->value, call, shape);
    else
        put(rewriter, "__typeof__(%s) %s = %s; ", call, operation->value, call);
    tell_passes_if_allowed(hearing, AFTER);
    put(rewriter, "%s; ", shape == SHAPE_NONE ? "(void)0" : operation->value);
}

static bool read_operation(struct operation *operation, struct node *node)
{
    if (node->kind == NODE_CALL) {
        if (node->callee || child_count(node) > MOST_ARGUMENTS)
            return false;
        read_builtin(operation, node);
        return true;
    }
    *operation = (struct operation){.kind = OPERATION_LOAD, .node = node, .access_count = 1};
    if (node->kind != NODE_ASSIGNMENT && node->kind != NODE_INCREMENT)
        return is_load(node) && read_lvalue(operation->accesses, node, TWIN_READS);
    bool stores = has_symbol(node, NODE_ASSIGNMENT, "=");
    operation->kind = stores ? OPERATION_STORE : OPERATION_UPDATE;
    return is_value(node->shape) && read_lvalue(operation->accesses, node->first, stores ? TWIN_WRITES : TWIN_UPDATES);
}

bool emit_operation(struct rewriter *rewriter, struct node *node)
{
    struct hearing hearing = {.rewriter = rewriter};
    if (!read_operation(&hearing.operation, node))
        return false;
    for (size_t i = 0; i < rewriter->passes.count; i++) {
        const struct pass *pass = rewriter->passes.items[i];
        if (pass->hears && pass->hears(rewriter, &hearing.operation))
            hearing.passes |= UINT32_C(1) << i;
    }
    if (!hearing.passes)
        return false;

    put(rewriter, "({ ");
    if (node->kind == NODE_CALL)
        put_builtin(&hearing);
    else if (hearing.operation.kind == OPERATION_LOAD)
        put_load(&hearing);
    else if (hearing.operation.kind == OPERATION_STORE)
        put_store(&hearing);
    else
        put_update(&hearing);
    put(rewriter, "})");
    return true;
}
