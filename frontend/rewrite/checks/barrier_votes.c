/* Finds the places at which a group must vote, and what a disagreement there means. */
#include "rewrite/checks/barrier_votes.h"

#include "rewrite/tree/barriers.h"
#include "rewrite/tree/control.h"
#include "rewrite/tree/uniformity.h"

struct search {
    const struct rewriter *rewriter;
    const struct function *function;
    struct uniformity uniformity;
    struct votes votes;
};

enum jump_vote vote_of_jump(const struct node *jump)
{
    return jump->kind == NODE_RETURN                ? VOTE_RETURNS
           : is_statement(jump, CXCursor_BreakStmt) ? VOTE_BREAKS
                                                    : VOTE_CONTINUES;
}

static struct node *sure_barrier(const struct search *search, struct node *node);

/* Of the statements from `first` on. */
static struct node *sure_barrier_from(const struct search *search, struct node *first)
{
    for (struct node *statement = first; statement; statement = statement->next) {
        struct node *barrier = sure_barrier(search, statement);
        if (barrier || has_jump_out(statement))
            return barrier;
    }
    return NULL;
}

/* A barrier that every work-item reaches which enters the node. */
static struct node *sure_barrier(const struct search *search, struct node *node)
{
    if (is_group_call(node))
        return node;
    if (node->kind == NODE_CALL && node->callee && node->callee->has_barrier)
        return sure_barrier_from(search, node->callee->body->first);
    if (is_statement(node, CXCursor_DoStmt))
        return sure_barrier(search, node->first);
    if (is_loop(node) || condition_of(&search->rewriter->program, node))
        return NULL;
    return sure_barrier_from(search, node->first);
}

/* The same for a work-item that has passed the statement, up to the end of `scope`. */
static struct node *sure_barrier_after(const struct search *search, const struct node *statement,
                                       const struct node *scope)
{
    for (; statement != scope && statement->parent && !is_loop(statement->parent); statement = statement->parent) {
        for (struct node *next = statement->parent->kind == NODE_BLOCK ? statement->next : NULL; next;
             next = next->next) {
            struct node *barrier = sure_barrier(search, next);
            if (barrier || has_jump_out(next))
                return barrier;
        }
    }
    return NULL;
}

/* Where a disagreement is not surely a fault, the group must be known to meet again, or never to. */
static void vote_on_jumps(struct search *search, struct node *statement)
{
    const struct node *nearest_target = NULL;
    unsigned kinds = 0;
    bool is_needed = false;
    for (const struct node *jump = statement; jump; jump = next_node(jump, statement)) {
        if (!jumps_out_of(jump, statement))
            continue;
        is_needed |= !is_reached_uniformly(&search->uniformity, jump, statement) && skips_barrier(jump);
        kinds |= is_statement(jump, CXCursor_GotoStmt) || is_statement(target_of_jump(jump), CXCursor_SwitchStmt)
                     ? ~0U
                     : 1U << vote_of_jump(jump);
        if (!nearest_target || jump->kind != NODE_RETURN)
            nearest_target = target_of_jump(jump);
    }
    if (!is_needed)
        return;
    struct vote vote = {statement, true, sure_barrier_after(search, statement, nearest_target), VOTE_GOES_ON};
    bool is_kernel = search->function == search->rewriter->kernel, returns = kinds >> VOTE_RETURNS & 1;
    bool is_only_return = kinds == 1U << VOTE_RETURNS;
    bool leaves_loop_once = kinds == 1U << VOTE_BREAKS && !has_jump_out(nearest_target);
    /* With several kinds of jump, nobody may be left to go on. */
    if (kinds & (kinds - 1))
        vote.barrier = NULL;
    search->votes.are_impossible |= kinds == ~0U || (returns && search->function->returns_pointer) ||
                                    (!vote.barrier && !(is_only_return && is_kernel) && !leaves_loop_once);
    APPEND(search->votes.list, vote);
}

static void vote_on_condition(struct search *search, struct node *statement, struct node *condition)
{
    bool is_if = is_statement(statement, CXCursor_IfStmt);
    struct node *taken = is_if ? condition->next : is_loop(statement) ? body_of_loop(statement) : NULL;
    struct vote vote = {condition, false, taken ? sure_barrier(search, taken) : NULL, 1};
    if (is_if && taken && taken->next && !vote.barrier)
        vote = (struct vote){condition, false, sure_barrier(search, taken->next), 0};
    search->votes.are_impossible |= (!is_if && !is_loop(statement)) || (!vote.barrier && has_jump_out(statement));
    APPEND(search->votes.list, vote);
}

/* The node has a barrier in it. */
static void search_node(struct search *search, struct node *node)
{
    struct node *condition = condition_of(&search->rewriter->program, node);
    bool decides = condition && is_loop(node);
    FOR_EACH_NODE (child, node) {
        if (has_barrier(child)) {
            decides |= condition && child != condition;
            search_node(search, child);
        } else if (clang_isStatement(child->cursor.kind)) {
            vote_on_jumps(search, child);
        }
    }
    /* A branch without barriers may still jump over later ones. */
    if (condition && (decides || has_jump_out(node)) && !is_uniform(&search->uniformity, condition))
        vote_on_condition(search, node, condition);
}

struct votes find_votes(const struct rewriter *rewriter)
{
    size_t count = rewriter->reached.count;
    struct search search = {.rewriter = rewriter};
    if (!rewriter->kernel->has_barrier)
        return search.votes;
    search.uniformity = find_uniformity(&rewriter->program, rewriter->reached.items, count);
    for (size_t i = 0; i < count; i++) {
        search.function = rewriter->reached.items[i];
        if (search.function->has_barrier)
            search_node(&search, search.function->body);
    }
    return search.votes;
}
