/* Executes loops. A trial iteration shows how each variable changes. The body is then walked once more, for any
 * iteration, with each variable given in terms of the loop's counter, or as unknown. */
#include "facts/body/walk.h"

#include "parse/tokens.h"

#include <string.h>

/* Parts that it lacks are null cursors. */
struct loop {
    CXCursor start, test, step, body;
    bool tests_last;
    unsigned depth;
};

/* libclang leaves out the empty parts of a `for`, so they are told apart by the semicolons in front of them. */
static struct loop parts_of_for(const struct walk *walk, CXCursor statement)
{
    const char *text = walk->unit->text;
    CXCursor parts[3] = {clang_getNullCursor(), clang_getNullCursor(), clang_getNullCursor()};
    cursor_list children = children_of(statement);
    struct token token = token_at(text + span_of(walk->unit, statement).start);
    size_t semicolons = 0;
    for (size_t i = 0; i + 1 < children.count; i++) {
        const char *start = text + span_of(walk->unit, children.items[i]).start;
        for (int braces = 0; children.count < 4 && token.length && token.start < start; token = token_after(token)) {
            braces += token_is(token, "{") - token_is(token, "}");
            semicolons += !braces && token_is(token, ";") && semicolons < 2;
        }
        parts[children.count < 4 ? semicolons : i % 3] = children.items[i];
    }
    free(children.items);
    return (struct loop){parts[0], parts[1], parts[2], last_child(statement), false, walk->terms.open_loops};
}

static struct loop parts_of(const struct walk *walk, CXCursor statement)
{
    if (statement.kind == CXCursor_ForStmt)
        return parts_of_for(walk, statement);
    bool tests_last = statement.kind == CXCursor_DoStmt;
    CXCursor none = clang_getNullCursor();
    return (struct loop){none,       child_at(statement, tests_last), none, child_at(statement, !tests_last),
                         tests_last, walk->terms.open_loops};
}

static void run_test(struct walk *walk, const struct loop *loop)
{
    if (!clang_Cursor_isNull(loop->test))
        jump_if(walk, term_not(&walk->terms, truth_of(walk, evaluate(walk, loop->test))), JUMP_BREAK, loop->test);
}

/* Ends on the path that goes on to the next iteration. */
static void run_iteration(struct walk *walk, const struct loop *loop)
{
    size_t first_jump = walk->jumps.count;
    if (!loop->tests_last)
        run_test(walk, loop);
    execute(walk, loop->body);
    land_jumps(walk, first_jump, JUMP_CONTINUE, loop->body);
    execute(walk, loop->step);
    if (loop->tests_last)
        run_test(walk, loop);
}

static bool has_term(struct value value)
{
    return value.kind == VALUE_INTEGER || is_pointer(value);
}

/* Of a variable's term, which for a pointer is the offset. */
static struct integer_type type_of_variable(const struct walk *walk, size_t index)
{
    struct integer_type type = LONG_TYPE;
    integer_type_of(walk->variables.items[index].type, &type);
    return type;
}

/* The variables before and after an iteration that started with a placeholder for each term. */
struct trial {
    struct state before, after;
};

static struct trial run_trial(struct walk *walk, const struct loop *loop)
{
    size_t access_count = walk->accesses.count, jump_count = walk->jumps.count;
    struct state entry = fork_state(walk, TERM_TRUE);
    for (size_t i = 0; i < entry.values.count; i++) {
        if (has_term(entry.values.items[i]))
            walk->state.values.items[i].term = term_unknown(&walk->terms, type_of_variable(walk, i));
    }
    struct trial trial = {.before = fork_state(walk, TERM_TRUE)};
    run_iteration(walk, loop);
    trial.after = walk->state;
    walk->state = entry;
    walk->accesses.count = access_count;
    while (walk->jumps.count > jump_count)
        free(walk->jumps.items[--walk->jumps.count].state.values.items);
    return trial;
}

static void free_trial(struct trial *trial)
{
    free(trial->before.values.items);
    free(trial->after.values.items);
}

/* Makes each variable general enough for what the trial put into it. Returns whether any had to change. */
static bool generalise(struct walk *walk, const struct trial *trial)
{
    bool has_changed = false;
    for (size_t i = 0; trial->after.reached != TERM_FALSE && i < walk->state.values.count; i++) {
        struct value *value = &walk->state.values.items[i], after = trial->after.values.items[i];
        if (walk->variables.items[i].has_escaped) {
            escape(walk, after);
            continue;
        }
        if (has_term(*value) && value->kind == after.kind && value->target == after.target)
            continue;
        struct value general = choose(walk, term_unknown(&walk->terms, TRUTH_TYPE), *value, after);
        if (has_term(general))
            general.term = term_unknown(&walk->terms, type_of_variable(walk, i));
        else if (general.kind != value->kind)
            general = UNKNOWN_VALUE;
        has_changed |= general.kind != value->kind;
        *value = general;
    }
    return has_changed;
}

/* Whether `next` is `now` plus something, in arithmetic of at least so many bits. */
static bool find_step(struct terms *terms, term_id next, term_id now, unsigned bits, term_id *step)
{
    struct term term = term_at(terms, next);
    *step = TERM_FALSE;
    if (next <= now || term.kind != TERM_OPERATION || term.index > OPERATION_SUBTRACT || term.type.bits < bits)
        return next == now;
    bool is_swapped = term.index == OPERATION_ADD && term.operands[1] == now;
    if (!find_step(terms, term.operands[is_swapped], now, bits, step))
        return false;
    if (term.index != OPERATION_CONVERT)
        *step = term_operation(terms, term.index, ULONG_TYPE, *step, term.operands[!is_swapped]);
    return true;
}

/* For a variable that is doubled, halved or shifted. */
static bool find_power(struct terms *terms, term_id next, term_id now, term_id counter, term_id *value)
{
    struct term term = term_at(terms, next);
    int64_t factor;
    if (term.kind != TERM_OPERATION || term.operands[0] != now || !term_is_constant(terms, term.operands[1], &factor) ||
        factor <= 0)
        return false;
    bool is_power = (term.index == OPERATION_MULTIPLY || term.index == OPERATION_DIVIDE) && !(factor & (factor - 1));
    if (!is_power && term.index != OPERATION_SHIFT_RIGHT)
        return false;
    term_id bits = term_constant(terms, is_power ? __builtin_ctzll((uint64_t)factor) : factor);
    bits = term_operation(terms, OPERATION_MULTIPLY, LONG_TYPE, counter, bits);
    if (term.index == OPERATION_DIVIDE) {
        term_id divisor = term_operation(terms, OPERATION_SHIFT_LEFT, LONG_TYPE, TERM_TRUE, bits);
        *value = term_operation(terms, OPERATION_DIVIDE, term.type.is_signed ? LONG_TYPE : ULONG_TYPE, *value, divisor);
    } else {
        *value =
            term_operation(terms, is_power ? OPERATION_SHIFT_LEFT : OPERATION_SHIFT_RIGHT, term.type, *value, bits);
    }
    return true;
}

static term_id value_in_iteration(struct walk *walk, const struct loop *loop, const struct trial *trial, size_t index)
{
    struct terms *terms = &walk->terms;
    struct integer_type type = type_of_variable(walk, index);
    term_id first = walk->state.values.items[index].term, now = trial->before.values.items[index].term;
    term_id next = substitute(terms, trial->after.values.items[index].term), step;
    term_id counter = term_leaf(terms, TERM_COUNTER, LONG_TYPE, loop->depth, 0);
    if (type.bits > 1 && find_step(terms, next, now, type.bits, &step) &&
        !(term_at(terms, step).variables >> (VARIABLE_COUNTER + loop->depth) & 1)) {
        /* As a signed number, a step downwards keeps the sum from wrapping around. */
        step = term_convert(terms, (struct integer_type){type.bits, true}, step);
        term_id distance = term_operation(terms, OPERATION_MULTIPLY, ULONG_TYPE, counter, step);
        return term_convert(terms, type, term_operation(terms, OPERATION_ADD, ULONG_TYPE, first, distance));
    }
    return find_power(terms, next, now, counter, &first) ? first : term_unknown(terms, type);
}

static bool is_changed(const struct walk *walk, const struct trial *trial, size_t index)
{
    return walk->variables.items[index].has_escaped ||
           memcmp(&trial->before.values.items[index], &trial->after.values.items[index], sizeof(struct value)) != 0;
}

/* Turns the variables at the loop's entry into those at the start of any iteration. */
static void enter_any_iteration(struct walk *walk, const struct loop *loop)
{
    struct trial trial = run_trial(walk, loop);
    while (!walk->has_given_up && generalise(walk, &trial)) {
        free_trial(&trial);
        trial = run_trial(walk, loop);
    }
    struct value *values = walk->state.values.items;
    size_t count = trial.after.reached == TERM_FALSE ? 0 : walk->state.values.count;
    substitution_begin(&walk->terms, loop->depth);
    for (size_t i = 0; i < count; i++) {
        if (has_term(values[i]) && !is_changed(walk, &trial, i))
            substitution_add(&walk->terms, trial.before.values.items[i].term, values[i].term);
    }
    for (size_t i = 0; i < count; i++) {
        if (has_term(values[i]) && is_changed(walk, &trial, i))
            values[i].term = value_in_iteration(walk, loop, &trial, i);
    }
    free_trial(&trial);
}

/* A path leaves the loop in its last iteration. */
static void leave_loop(struct walk *walk, struct state *state, term_id entered)
{
    for (size_t i = 0; i < state->values.count; i++) {
        struct value *value = &state->values.items[i];
        value->term = substitute(&walk->terms, value->term);
        for (size_t lane = 0; lane < LENGTH(value->lanes); lane++)
            value->lanes[lane] = substitute(&walk->terms, value->lanes[lane]);
    }
    state->reached = term_and(&walk->terms, entered, substitute(&walk->terms, state->reached));
}

static void run_all_iterations(struct walk *walk, const struct loop *loop)
{
    struct terms *terms = &walk->terms;
    term_id entered = walk->state.reached, counter = term_leaf(terms, TERM_COUNTER, LONG_TYPE, loop->depth, 0);
    size_t outer_first_access = walk->first_access, first_jump = walk->jumps.count;
    walk->first_access = walk->accesses.count;
    walk->state.reached = TERM_TRUE;
    terms->open_loops++;
    enter_any_iteration(walk, loop);
    run_iteration(walk, loop);
    term_id iterations = term_iterations(terms, loop->depth, walk->state.reached);
    term_id is_begun = term_not(terms, term_operation(terms, OPERATION_LESS, LONG_TYPE, iterations, counter));
    for (size_t i = walk->first_access; i < walk->accesses.count; i++) {
        term_id *condition = &walk->accesses.items[i].access.condition;
        *condition = term_and(terms, term_and(terms, entered, is_begun), *condition);
    }
    walk->first_access = outer_first_access;
    walk->state.reached = TERM_FALSE;
    land_jumps(walk, first_jump, JUMP_BREAK, loop->body);
    terms->open_loops--;

    substitution_begin(terms, loop->depth);
    substitution_add(terms, counter, iterations);
    /* Loops are taken to end, so with no other way out, every path comes out here. */
    if (walk->jumps.count == first_jump && walk->state.reached != TERM_FALSE)
        walk->state.reached = TERM_TRUE;
    leave_loop(walk, &walk->state, entered);
    for (size_t i = first_jump; i < walk->jumps.count; i++)
        leave_loop(walk, &walk->jumps.items[i].state, entered);
}

/* `do { ... } while (0)`, as macros have it. */
static bool runs_once(const struct loop *loop)
{
    int64_t value;
    CXCursor test = loop->tests_last ? strip(loop->test) : loop->body;
    bool is_literal = test.kind == CXCursor_IntegerLiteral || test.kind == CXCursor_CXXBoolLiteralExpr;
    return loop->tests_last && is_literal && integer_value(test, &value) && !value;
}

void execute_loop(struct walk *walk, CXCursor statement)
{
    struct loop loop = parts_of(walk, statement);
    size_t variable_count = walk->variables.count, first_jump = walk->jumps.count;
    execute(walk, loop.start);
    if (runs_once(&loop)) {
        run_iteration(walk, &loop);
        land_jumps(walk, first_jump, JUMP_BREAK, statement);
    } else if (loop.depth < MAX_LOOP_DEPTH) {
        run_all_iterations(walk, &loop);
    } else {
        walk->has_given_up = true;
    }
    forget_variables(walk, variable_count);
}
