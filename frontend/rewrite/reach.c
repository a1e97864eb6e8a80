/* Walks the calls from the kernel. */
#include "rewrite/reach.h"

#include "rewrite/lvalues.h"

static bool is_only_read(const struct node *use)
{
    const struct node *operand, *user;
    for (;; use = user) {
        user = user_of(use, &operand);
        if (user->kind == NODE_CONVERSION && use->shape == SHAPE_ARRAY)
            user = user_of(user, &operand);
        if (containing_value(user) != use)
            return is_load(use);
    }
}

static bool may_be_written(struct program *program, const struct variable *variable)
{
    if (variable->space == SPACE_CONSTANT || variable->shape == SHAPE_SAMPLER ||
        clang_isConstQualifiedType(clang_getCanonicalType(variable->type)))
        return false;
    for (size_t i = 0; i < program->function_texts.count; i++) {
        struct function *function = program->function_texts.items[i].function;
        const struct node *body = function->is_defined ? function_body(program, function) : NULL;
        for (const struct node *node = body; node; node = next_node(node, body))
            if (node->kind == NODE_VARIABLE && node->variable == variable && !is_only_read(node))
                return true;
    }
    return false;
}

/* A twin is a program of its own, so it has its own copy of each variable. */
static void examine_variable(struct rewriter *rewriter, struct variable *variable)
{
    if (!variable->is_static || variable->is_examined)
        return;
    variable->is_examined = true;
    if (clang_Cursor_isNull(clang_getCursorDefinition(variable->cursor)) &&
        clang_Cursor_getStorageClass(variable->cursor) == CX_SC_Extern)
        refuse(rewriter, "it uses '%s', which another program defines", name_of(variable->cursor));
    else if (may_be_written(&rewriter->program, variable))
        refuse(rewriter, "it uses '%s', a variable that keeps its value between launches", name_of(variable->cursor));
}

/* A statement expression around it would end the life of the literal. */
static bool is_kept_by_pointer(const struct node *literal)
{
    const struct node *operand, *user = user_of(literal, &operand);
    while (user->kind == NODE_MEMBER || user->shape == SHAPE_ARRAY)
        user = user_of(user, &operand);
    if (user->shape != SHAPE_POINTER)
        return false;
    while (user->shape == SHAPE_POINTER && user->kind != NODE_ASSIGNMENT)
        user = user_of(user, &operand);
    return user->kind != NODE_SUBSCRIPT && (user->kind != NODE_CALL || !user->callee);
}

static void search(struct rewriter *rewriter, struct function *function);

static void examine(struct rewriter *rewriter, const struct node *node)
{
    if (node->kind == NODE_CALL && node->callee)
        search(rewriter, node->callee);
    else if (node->kind == NODE_VARIABLE)
        examine_variable(rewriter, node->variable);
    else if (node->kind == NODE_COMPOUND_LITERAL && is_kept_by_pointer(node))
        refuse(rewriter, "it keeps a pointer to a compound literal");
    else if (node->cursor.kind == CXCursor_BlockExpr)
        refuse(rewriter, "it uses blocks or enqueues kernels on the device");
    else if (node->kind == NODE_DECLARATION && node->variable->space == SPACE_LOCAL &&
             node->variable->function != rewriter->kernel)
        refuse(rewriter, "it calls the kernel '%s', which has local variables", node->variable->function->name);
}

/* Lists callees before their callers. */
static void search(struct rewriter *rewriter, struct function *function)
{
    if (!function->is_defined)
        refuse(rewriter, "it calls '%s', which another program defines", function->name);
    if (function->is_being_searched)
        refuse(rewriter, "'%s' is recursive", function->name);
    if (function->is_reached || rewriter->refusal)
        return;
    function->is_reached = function->is_being_searched = true;
    const struct node *body = function_body(&rewriter->program, function);
    for (const struct node *node = body; node; node = next_node(node, body))
        examine(rewriter, node);
    function->is_being_searched = false;
    APPEND(rewriter->reached, function);
}

/* Ball and Larus's numbering. Where the ways are too many, paths wrap around and the description has no calls. */
static void number_paths(struct rewriter *rewriter)
{
    bool has_room = true;
    rewriter->kernel->path_count = 1;
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        const struct function *caller = rewriter->reached.items[i];
        for (struct node *node = caller->body; node; node = next_node(node, caller->body)) {
            if (node->kind != NODE_CALL || !node->callee)
                continue;
            node->first_path = (uint32_t)node->callee->path_count;
            node->callee->path_count += caller->path_count;
            has_room &= node->callee->path_count < TWIN_NO_PATH;
            APPEND(node->callee->calls, node);
            add_call(rewriter, caller, node);
        }
    }
    if (!has_room)
        rewriter->calls.count = 0;
}

void find_reached_functions(struct rewriter *rewriter)
{
    search(rewriter, rewriter->kernel);
    if (rewriter->refusal)
        return;
    struct function **reached = rewriter->reached.items;
    for (size_t i = 0, j = rewriter->reached.count - 1; i < j; i++, j--) {
        struct function *other = reached[i];
        reached[i] = reached[j];
        reached[j] = other;
    }
    for (size_t i = 0; i < rewriter->reached.count; i++)
        reached[i]->number = (uint32_t)i;
    number_paths(rewriter);
}

static bool is_same_value(const struct node *a, const struct node *b)
{
    /* A sampler at program scope appears as its initialiser. */
    if (a->kind == NODE_OTHER && b->kind == NODE_OTHER && a->shape == SHAPE_SAMPLER)
        return clang_equalLocations(clang_getCursorLocation(a->cursor), clang_getCursorLocation(b->cursor));
    return a->kind == NODE_VARIABLE && a->variable == b->variable;
}

static const struct node *common_argument(const struct variable *parameter)
{
    const struct node *common = NULL;
    for (size_t i = 0; i < parameter->function->calls.count; i++) {
        const struct node *call = parameter->function->calls.items[i];
        const struct node *argument = passed_value(nth_child(call, (unsigned)parameter->parameter));
        if (common && !is_same_value(common, argument))
            return NULL;
        common = argument;
    }
    return common;
}

const struct node *passed_value(const struct node *node)
{
    node = unconverted(node);
    struct variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (!variable || variable->parameter < 0 || variable->assignment_count || variable->is_addressed)
        return node;
    if (!variable->is_traced)
        variable->passed = common_argument(variable);
    variable->is_traced = true;
    return variable->passed ? variable->passed : node;
}
