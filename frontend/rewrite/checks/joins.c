/* No check, but a way round a fault of PoCL's compiler, which the checks' own branches would otherwise provoke.
 *
 * PoCL makes a loop over the work-items of each stretch between barriers. Where a barrier may be skipped, it copies the
 * code after it for each edge that leads there, and then sends all work-items the way of the first. So wherever a
 * stretch may end, this pass puts a statement that cannot be moved or copied, in which its branches join first. */
#include "rewrite/pass.h"
#include "rewrite/tree/barriers.h"
#include "rewrite/tree/control.h"

static bool prepare(struct rewriter *rewriter)
{
    return rewriter->wishes->is_cpu && rewriter->kernel->has_barrier;
}

static bool chooses_barriers(const struct node *node)
{
    return (is_loop(node) || is_statement(node, CXCursor_IfStmt) || is_statement(node, CXCursor_SwitchStmt)) &&
           has_barrier(node);
}

static bool is_branch(const struct node *node)
{
    return is_loop(node->parent) ? node == body_of_loop(node->parent)
                                 : is_statement(node->parent, CXCursor_IfStmt) && node != node->parent->first;
}

static bool ends_in_barrier(const struct node *statement)
{
    return statement->kind == NODE_BLOCK && statement->last ? ends_in_barrier(statement->last)
                                                            : is_group_call(statement);
}

/* A loop with a pragma is the child of a statement that has the pragma too, and must stay next to it. */
static bool is_in_block_or_branch(const struct node *node)
{
    return node->parent->kind == NODE_BLOCK || is_branch(node);
}

static bool is_join_needed_before(const struct node *statement)
{
    if (has_barrier(statement))
        return statement->kind != NODE_BLOCK && clang_isStatement(statement->cursor.kind);
    return has_barrier(statement->parent) && may_skip_barrier(statement);
}

/* A return that skips no barrier is one more branch of the last stretch. */
static bool is_late_return(const struct rewriter *rewriter, const struct node *node)
{
    if (node->kind != NODE_RETURN || node->first || rewriter->function != rewriter->kernel || skips_barrier(node))
        return false;
    while (node->parent->parent)
        node = node->parent;
    return !has_barrier(node) && !may_skip_barrier(node);
}

static bool replace(struct rewriter *rewriter, struct node *node)
{
    if (!rewriter->function->has_barrier || !node->parent)
        return false;
    bool is_last = node == rewriter->function->body->last, is_late = is_late_return(rewriter, node);
    bool is_free = is_in_block_or_branch(node) && node->kind != NODE_DECLARATIONS;
    bool joins_before = is_free && is_join_needed_before(node);
    bool joins_after =
        is_last || (is_free && is_branch(node) && chooses_barriers(node->parent) && !ends_in_barrier(node));
    if (!joins_before && !joins_after && !is_late)
        return false;
    open_statement(rewriter, node);
    put(rewriter, "%s", joins_before ? "FOCAL_JOIN; " : "");
    if (is_late)
        put(rewriter, "goto focal_last_join");
    else
        emit_inner(rewriter, node);
    put(rewriter, "; %s%s", is_last ? "focal_last_join: " : "", joins_after ? "FOCAL_JOIN; " : "");
    close_statement(rewriter, node);
    return true;
}

/* PoCL also takes a barrier to leave a local variable alone if nothing has its address. */
static void declared(struct rewriter *rewriter, struct variable *variable)
{
    if (variable->space == SPACE_LOCAL && variable->shape != SHAPE_ARRAY)
        put(rewriter, " FOCAL_EXPOSE(%s); ", variable->name);
}

const struct pass joins_pass = {
    .runtime = "joins.cl",
    .prepare = prepare,
    .declared = declared,
    .replace = replace,
};
