/* Work-items of a group that do not all reach the same barriers. barrier_votes.h says where they compare their ways.
 *
 * A disagreement that surely is a fault is reported at once, and the group leaves together. After any other the group
 * is "split" until it meets again, and a work-item that comes to a barrier meanwhile reports that instead of waiting.
 */
#include "rewrite/tree/barriers.h"
#include "rewrite/checks/barrier_votes.h"
#include "rewrite/pass.h"
#include "rewrite/tree/control.h"

enum { VOTE_BYTES = 8 * sizeof(uint32_t) };

struct state {
    struct votes votes;
    bool may_split;
    const struct vote *open; /* whose statement is being written */
    const char *choice, *label, *returned;
};

static struct state *state_of(const struct rewriter *rewriter)
{
    return rewriter->pass_state[TWIN_CHECK_BARRIER];
}

static bool is_in_loop(const struct node *node)
{
    return node->parent && (is_loop(node->parent) || is_in_loop(node->parent));
}

/* A split group skips its votes, so each is one more barrier that may be skipped. */
static bool is_too_slow_to_build(const struct rewriter *rewriter, const struct state *state)
{
    size_t in_loops = 0;
    for (size_t i = 0; i < state->votes.list.count; i++)
        in_loops += is_in_loop(state->votes.list.items[i].node);
    return rewriter->wishes->copies_barrier_tails && state->may_split && in_loops > 1;
}

static bool prepare(struct rewriter *rewriter)
{
    struct state *state = rewriter->pass_state[TWIN_CHECK_BARRIER] = NEW(struct state, 1);
    state->votes = find_votes(rewriter);
    if (!state->votes.list.count)
        return false;
    for (size_t i = 0; i < state->votes.list.count; i++)
        state->may_split |= !state->votes.list.items[i].barrier;
    if (state->votes.are_impossible || rewriter->wishes->spare_local_bytes < VOTE_BYTES ||
        is_too_slow_to_build(rewriter, state)) {
        rewriter->omitted_checks |= TWIN_CHECK_BIT(TWIN_CHECK_BARRIER);
        return false;
    }
    text_printf(&rewriter->context_members, " volatile __local uint *votes; uint vote_count, split_at, has_diverged;");
    text_printf(&rewriter->definitions,
                "#define FOCAL_MAY_SPLIT %d\n#define FOCAL_IS_MUTED(focal) focal->has_diverged\n", state->may_split);
    return true;
}

static void enter(struct rewriter *rewriter)
{
    if (rewriter->function == rewriter->kernel)
        put(rewriter, "__local uint focal_votes[8]; focal_begin_votes(focal, focal_votes); ");
}

static const char *site_of(struct rewriter *rewriter, const struct node *node)
{
    struct site site = {
        .check = TWIN_CHECK_BARRIER, .action = is_group_call(node) ? TWIN_CALLS : TWIN_COMPUTES, .node = node};
    site.builtin = is_group_call(node) ? node->name : NULL;
    return add_site(rewriter, site);
}

static void put_leaving(struct rewriter *rewriter)
{
    if (rewriter->function == rewriter->kernel)
        put(rewriter, "if (focal->has_diverged) goto focal_end; ");
}

/* What a message should point at. */
static const struct node *deciding_node(const struct rewriter *rewriter, const struct vote *vote)
{
    const struct node *condition = vote->is_about_jumps ? condition_of(&rewriter->program, vote->node) : NULL;
    return condition ? condition : vote->node;
}

static unsigned number_of(const struct rewriter *rewriter, const struct vote *vote)
{
    return (unsigned)(vote - state_of(rewriter)->votes.list.items) + 1;
}

/* `choice` is a variable. After a fault it becomes `fallback` in the whole group. */
static void put_vote(struct rewriter *rewriter, const struct vote *vote, const char *choice, unsigned fallback)
{
    size_t deciding_site = rewriter->sites.count;
    site_of(rewriter, deciding_node(rewriter, vote));
    if (!vote->barrier) {
        put(rewriter, "focal_vote_or_split(focal, %s, %u, %zu); ", choice, number_of(rewriter, vote), deciding_site);
        return;
    }
    put(rewriter, "%s = focal_vote_or_fail(%s, %s, %u, %u, %zu); ", choice, site_of(rewriter, vote->barrier), choice,
        vote->reaching_vote, fallback, deciding_site);
    put_leaving(rewriter);
}

static void put_condition(struct rewriter *rewriter, const struct vote *vote)
{
    const char *choice = new_name(rewriter, "choice");
    put(rewriter, "({ uint %s = !!(", choice);
    emit_inner(rewriter, vote->node);
    put(rewriter, "); ");
    put_vote(rewriter, vote, choice, 0);
    put(rewriter, "%s; })", choice);
}

/* Its type is the function's result, which may have no name that can be written here. */
static const char *call_of_own_function(const struct rewriter *rewriter)
{
    struct text call = {0};
    text_printf(&call, "%s(", rewriter->function->name);
    for (const struct variable *parameter = rewriter->function->variables; parameter && parameter->parameter >= 0;
         parameter = parameter->next)
        text_printf(&call, "%s%s", parameter->parameter ? ", " : "", parameter->name);
    text_printf(&call, ")");
    return text_string(&call);
}

/* The jumps lead to the end of the statement, and are taken after the vote. */
static void put_statement_with_jumps(struct rewriter *rewriter, const struct vote *vote)
{
    struct state *state = state_of(rewriter);
    const struct node *jumps[VOTE_RETURNS + 1] = {NULL};
    unsigned farthest = 0;
    for (const struct node *jump = vote->node; jump; jump = next_node(jump, vote->node)) {
        if (jumps_out_of(jump, vote->node))
            jumps[farthest = vote_of_jump(jump)] = jump;
    }
    bool is_kernel = rewriter->function == rewriter->kernel;
    CXType result = clang_getCursorResultType(rewriter->function->cursor);
    state->open = vote;
    state->choice = new_name(rewriter, "choice");
    state->label = new_name(rewriter, "vote");
    state->returned = jumps[VOTE_RETURNS] && shape_of(result) != SHAPE_NONE ? new_name(rewriter, "returned") : NULL;
    open_statement(rewriter, vote->node);
    if (state->returned)
        put(rewriter, "FOCAL_TYPE((%s)) %s = {0}; ", call_of_own_function(rewriter), state->returned);
    put(rewriter, "uint %s = 0; ", state->choice);
    emit_inner(rewriter, vote->node);
    state->open = NULL;
    put(rewriter, "; %s:; ", state->label);
    put_vote(rewriter, vote, state->choice, farthest);
    const char *returns = is_kernel ? "goto focal_end" : format("return %s", state->returned ? state->returned : "");
    const char *const statements[] = {[VOTE_CONTINUES] = "continue", [VOTE_BREAKS] = "break", [VOTE_RETURNS] = returns};
    for (unsigned kind = VOTE_CONTINUES; kind <= VOTE_RETURNS; kind++)
        if (jumps[kind])
            put(rewriter, "if (%s == %u) %s; ", state->choice, kind, statements[kind]);
    close_statement(rewriter, vote->node);
}

static void put_jump_to_vote(struct rewriter *rewriter, struct node *jump)
{
    const struct state *state = state_of(rewriter);
    put(rewriter, "do { ");
    if (jump->first) {
        put(rewriter, "%s", state->returned ? format("%s = (", state->returned) : "(");
        emit(rewriter, jump->first);
        put(rewriter, "); ");
    }
    put(rewriter, "%s = %u; goto %s; } while (0)", state->choice, vote_of_jump(jump), state->label);
}

/* The statement at whose end a group that has split at the vote is together again, or NULL. */
static const struct node *meeting_point(const struct vote *vote)
{
    if (vote->barrier || !vote->is_about_jumps)
        return vote->barrier ? NULL : vote->node->parent;
    for (const struct node *jump = vote->node; jump; jump = next_node(jump, vote->node))
        if (is_statement(jump, CXCursor_BreakStmt) && jumps_out_of(jump, vote->node))
            return target_of_jump(jump);
    return NULL;
}

static bool put_meeting(struct rewriter *rewriter, struct node *statement)
{
    const struct votes *votes = &state_of(rewriter)->votes;
    struct text meetings = {0};
    for (const struct vote *vote = votes->list.items; vote < votes->list.items + votes->list.count; vote++)
        if (meeting_point(vote) == statement)
            text_printf(&meetings, "focal_meet(focal, %u); ", number_of(rewriter, vote));
    if (!meetings.length)
        return false;
    open_statement(rewriter, statement);
    emit_inner(rewriter, statement);
    put(rewriter, "; %s", meetings.bytes);
    close_statement(rewriter, statement);
    return true;
}

static bool replace(struct rewriter *rewriter, struct node *node)
{
    const struct state *state = state_of(rewriter);
    if (state->open && jumps_out_of(node, state->open->node)) {
        put_jump_to_vote(rewriter, node);
        return true;
    }
    for (const struct vote *vote = state->votes.list.items; vote < state->votes.list.items + state->votes.list.count;
         vote++) {
        if (vote->node == node) {
            (vote->is_about_jumps ? put_statement_with_jumps : put_condition)(rewriter, vote);
            return true;
        }
    }
    return state->may_split && clang_isStatement(node->cursor.kind) && put_meeting(rewriter, node);
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    return state_of(rewriter)->may_split && is_group_call(operation->node);
}

static void check(struct rewriter *rewriter, struct operation *operation)
{
    put(rewriter, "focal_check_not_split(%s); ", site_of(rewriter, operation->node));
    if (rewriter->function == rewriter->kernel)
        put_leaving(rewriter);
    else
        require(rewriter, operation, "!focal->split_at");
}

const struct pass barriers_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_BARRIER),
    .runtime = "barriers.cl",
    .prepare = prepare,
    .enter = enter,
    .replace = replace,
    .hears = hears,
    .check = check,
};
