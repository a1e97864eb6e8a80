/* Takes every variable to be uniform, and marks those that are not until nothing changes. */
#include "rewrite/tree/uniformity.h"

#include "rewrite/lvalues.h"
#include "rewrite/tree/control.h"

#include <string.h>

static bool differs_by_itself(const char *builtin)
{
    static const char *const parts[] = {"get_global_id", "get_local_id", "_linear_id", "sub_group", "atom",
                                        "_scan_",        "_pipe",        "intel_",     "amd_",      "__"};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (strstr(builtin, parts[i]))
            return true;
    return false;
}

static bool is_group_result(const char *builtin)
{
    return starts_with(builtin, "work_group_") && !strstr(builtin, "_scan_");
}

bool is_uniform(const struct uniformity *uniformity, const struct node *expression)
{
    if (expression->kind == NODE_CALL && expression->callee)
        return !uniformity->result_differs[expression->callee->number];
    if (expression->kind == NODE_CALL && (is_group_result(expression->name) || differs_by_itself(expression->name)))
        return is_group_result(expression->name);
    if (expression->kind == NODE_VARIABLE)
        return !uniformity->variable_differs[expression->variable->number];
    const struct node *pointer = followed_pointer(expression);
    if (pointer && (target_space_of(pointer->type) == SPACE_PRIVATE || target_space_of(pointer->type) == SPACE_GENERIC))
        return false;
    if (clang_isStatement(expression->cursor.kind))
        return false;
    FOR_EACH_NODE (child, expression)
        if (!is_uniform(uniformity, child))
            return false;
    return true;
}

static bool has_uniform_conditions(const struct uniformity *uniformity, const struct node *node,
                                   const struct node *scope)
{
    for (; node != scope && node->parent; node = node->parent) {
        const struct node *condition = condition_of(uniformity->program, node->parent);
        bool is_decided = condition && (node != condition || is_loop(node->parent));
        if (is_decided && !is_uniform(uniformity, condition))
            return false;
    }
    return true;
}

static bool has_uniform_exits(const struct uniformity *uniformity, const struct node *target)
{
    for (const struct node *node = target; node; node = next_node(node, target))
        if (node->kind != NODE_RETURN && target_of_jump(node) == target &&
            !has_uniform_conditions(uniformity, node, target))
            return false;
    return true;
}

bool is_reached_uniformly(const struct uniformity *uniformity, const struct node *node, const struct node *scope)
{
    if (!has_uniform_conditions(uniformity, node, scope))
        return false;
    while (node != scope && (node = node->parent))
        if ((is_loop(node) || is_statement(node, CXCursor_SwitchStmt)) && !has_uniform_exits(uniformity, node))
            return false;
    return true;
}

static void mark(struct uniformity *uniformity, bool *differs)
{
    uniformity->has_changed |= !*differs;
    *differs = true;
}

/* What is in shared memory is the same for all, whoever has written it. */
static void mark_variable(struct uniformity *uniformity, const struct variable *variable)
{
    if (variable->space == SPACE_PRIVATE)
        mark(uniformity, &uniformity->variable_differs[variable->number]);
}

static void examine_assignment(struct uniformity *uniformity, const struct node *node, const struct variable *variable,
                               bool has_goto)
{
    if (uniformity->variable_differs[variable->number])
        return;
    /* A declaration begins a new variable, whose scope only those reach that have evaluated it. */
    const struct node *scope = variable->declaration ? variable->declaration->parent->parent : NULL;
    bool is_uniform_write = node->kind == NODE_DECLARATION ? !node->first || is_uniform(uniformity, node->first)
                                                           : !has_goto && is_uniform(uniformity, node) &&
                                                                 is_reached_uniformly(uniformity, node, scope);
    if (!is_uniform_write)
        mark_variable(uniformity, variable);
}

static void examine_call(struct uniformity *uniformity, const struct node *call)
{
    const struct variable *parameter = call->callee->variables;
    for (const struct node *argument = call->first; argument && parameter;
         argument = argument->next, parameter = parameter->next)
        if (!is_uniform(uniformity, argument))
            mark_variable(uniformity, parameter);
}

/* Its address may be used to change it. */
static bool is_addressed(const struct node *use)
{
    const struct node *operand = NULL, *user = user_of(use, &operand);
    while (user->kind == NODE_CONVERSION ? user->parent && containing_value(user->parent) == unwrapped(operand)
                                         : containing_value(user) == unwrapped(operand)) {
        use = user->kind == NODE_CONVERSION ? user->parent : user;
        user = user_of(use, &operand);
    }
    return use->shape == SHAPE_ARRAY || has_symbol(user, NODE_UNARY, "&") || user->kind == NODE_ASSEMBLY;
}

static void examine(struct uniformity *uniformity, const struct function *function)
{
    const struct node *body = function->body;
    bool has_goto = false;
    for (const struct node *node = body; node; node = next_node(node, body))
        has_goto |= is_statement(node, CXCursor_GotoStmt);
    for (const struct node *node = body; node; node = next_node(node, body)) {
        const struct node *root =
            node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT ? root_of(node->first) : node;
        if (node->kind == NODE_DECLARATION || (root != node && root->kind == NODE_VARIABLE))
            examine_assignment(uniformity, node, root->variable, has_goto);
        else if (node->kind == NODE_VARIABLE && (node->variable->is_addressed || is_addressed(node)))
            mark_variable(uniformity, node->variable);
        else if (node->kind == NODE_CALL && node->callee)
            examine_call(uniformity, node);
        else if (node->kind == NODE_RETURN && node->first &&
                 (has_goto || !is_uniform(uniformity, node->first) || !is_reached_uniformly(uniformity, node, NULL)))
            mark(uniformity, &uniformity->result_differs[function->number]);
    }
}

struct uniformity find_uniformity(const struct program *program, struct function *const *functions, size_t count)
{
    struct uniformity uniformity = {program, NEW(bool, program->variable_count + 1), NEW(bool, count), true};
    while (uniformity.has_changed) {
        uniformity.has_changed = false;
        for (size_t i = 0; i < count; i++)
            examine(&uniformity, functions[i]);
    }
    return uniformity;
}
