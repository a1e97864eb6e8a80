/* Finds barriers in statements and in the functions that they call. */
#include "rewrite/tree/barriers.h"

#include "rewrite/tree/control.h"

#include <string.h>

bool is_group_call(const struct node *node)
{
    return node->kind == NODE_CALL && !node->callee &&
           (strcmp(node->name, "barrier") == 0 || strcmp(node->name, "wait_group_events") == 0 ||
            starts_with(node->name, "work_group_") || starts_with(node->name, "async_work_group_"));
}

bool has_barrier(const struct node *root)
{
    for (const struct node *node = root; node; node = next_node(node, root))
        if (is_group_call(node) || (node->kind == NODE_CALL && node->callee && node->callee->has_barrier))
            return true;
    return false;
}

static bool is_waiting_call(const struct node *node)
{
    if (node->kind != NODE_CALL)
        return node->kind == NODE_ASSEMBLY || node->cursor.kind == CXCursor_CallExpr;
    if (node->callee)
        return node->callee->may_wait;
    return !starts_with(node->name, "get_") &&
           (strstr(node->name, "barrier") || strstr(node->name, "group") || starts_with(node->name, "__"));
}

bool may_wait(const struct node *root)
{
    for (const struct node *node = root; node; node = next_node(node, root))
        if (is_waiting_call(node))
            return true;
    return false;
}

static bool matters_after(const struct node *later, const struct node *jump)
{
    return has_barrier(later) || (is_statement(jump, CXCursor_ContinueStmt) && has_jump_out(later));
}

bool skips_barrier(const struct node *jump)
{
    const struct node *target = target_of_jump(jump);
    if (is_statement(jump, CXCursor_BreakStmt) || is_statement(jump, CXCursor_GotoStmt))
        return has_barrier(target);
    if (!has_barrier(target))
        return false;
    for (const struct node *node = jump; node != target; node = node->parent) {
        if (node->parent != target && is_loop(node->parent) && has_barrier(node->parent))
            return true;
        for (const struct node *later = node->parent->kind == NODE_BLOCK ? node->next : NULL; later;
             later = later->next)
            if (matters_after(later, jump))
                return true;
    }
    return false;
}

void mark_functions_with_barriers(struct function *const *functions, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        functions[i]->has_barrier = has_barrier(functions[i]->body);
        functions[i]->may_wait = may_wait(functions[i]->body);
    }
}

bool may_skip_barrier(const struct node *statement)
{
    for (const struct node *node = statement; node; node = next_node(node, statement))
        if (jumps_out_of(node, statement) && skips_barrier(node))
            return true;
    return false;
}
