/* Finds the conditions of statements and the targets of jumps. */
#include "rewrite/tree/control.h"

#include "parse/tokens.h"

bool is_loop(const struct node *node)
{
    return node->kind == NODE_FOR || is_statement(node, CXCursor_WhileStmt) || is_statement(node, CXCursor_DoStmt);
}

struct node *body_of_loop(const struct node *loop)
{
    return is_statement(loop, CXCursor_DoStmt) ? loop->first : loop->last;
}

/* Any of the three clauses may be missing. */
static struct node *condition_of_for(const char *text, const struct node *loop)
{
    const char *first_clause = token_after(token_after(token_at(text + loop->start))).start;
    FOR_EACH_NODE (clause, loop)
        if (clause != loop->last && text + clause->start > first_clause && token_is(token_at(text + clause->end), ";"))
            return clause;
    return NULL;
}

struct node *condition_of(const struct program *program, const struct node *node)
{
    if (node->kind == NODE_FOR)
        return condition_of_for(program->text, node);
    if (is_statement(node, CXCursor_DoStmt))
        return node->last;
    bool comes_first = is_statement(node, CXCursor_IfStmt) || is_statement(node, CXCursor_WhileStmt) ||
                       is_statement(node, CXCursor_SwitchStmt) || node->kind == NODE_CONDITIONAL ||
                       has_symbol(node, NODE_BINARY, "&&") || has_symbol(node, NODE_BINARY, "||");
    return comes_first ? node->first : NULL;
}

struct node *target_of_jump(const struct node *node)
{
    bool breaks = is_statement(node, CXCursor_BreakStmt),
         stays_in_loop = breaks || is_statement(node, CXCursor_ContinueStmt);
    if (!stays_in_loop && node->kind != NODE_RETURN && !is_statement(node, CXCursor_GotoStmt))
        return NULL;
    struct node *target = node->parent;
    while (target->parent && !(stays_in_loop && is_loop(target)) &&
           !(breaks && is_statement(target, CXCursor_SwitchStmt)))
        target = target->parent;
    return target;
}

bool is_within(const struct node *node, const struct node *ancestor)
{
    while (node && node != ancestor)
        node = node->parent;
    return node;
}

bool jumps_out_of(const struct node *jump, const struct node *statement)
{
    const struct node *target = target_of_jump(jump);
    return target && is_within(jump, statement) && !is_within(target, statement);
}

bool has_jump_out(const struct node *statement)
{
    for (const struct node *node = statement; node; node = next_node(node, statement))
        if (jumps_out_of(node, statement))
            return true;
    return false;
}
