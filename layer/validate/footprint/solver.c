/* Evaluates terms on intervals, from the variables up, and passes assumptions back down to them. */
#include "validate/footprint/solver.h"

#include "base/allocate.h"

#define LAST_ITERATION (INT64_C(1) << 40)

struct slot {
    struct interval value, assumed;
    uint32_t evaluated_at; /* 0 for never */
    uint32_t assumed_in;   /* a round */
};

bool solver_open(struct solver *solver, const struct kernel_body *body, const struct work_sizes *sizes,
                 const struct interval *arguments, int64_t budget)
{
    *solver = (struct solver){.terms = body_terms(body), .sizes = sizes, .clock = 1, .round = 1, .budget = budget};
    solver->slots = allocate(body->term_count, sizeof *solver->slots);
    for (uint32_t i = 0; solver->slots && i < body->term_count; i++) {
        if (term_is_input(&solver->terms[i]))
            solver->slots[i] = (struct slot){.value = *arguments++, .evaluated_at = UINT32_MAX};
    }
    return solver->slots;
}

void solver_close(struct solver *solver)
{
    free(solver->slots);
}

struct domain solver_whole_domain(const struct solver *solver)
{
    struct domain domain = {0};
    const struct work_sizes *sizes = solver->sizes;
    for (int i = 0; i < 3; i++)
        domain.of[VARIABLE_ID + i] = (struct interval){sizes->offset[i], sizes->offset[i] + sizes->global[i] - 1};
    for (int i = VARIABLE_COUNTER; i < VARIABLE_COUNT; i++)
        domain.of[i] = (struct interval){0, LAST_ITERATION};
    return domain;
}

void solver_restart(struct solver *solver, const struct domain *domain)
{
    solver->domain = *domain;
    solver->round++;
    solver->clock++;
    for (int i = 0; i < VARIABLE_COUNT; i++)
        solver->changed_at[i] = solver->clock;
}

static void set_variable(struct solver *solver, unsigned variable, struct interval interval)
{
    solver->domain.of[variable] = interval;
    solver->changed_at[variable] = ++solver->clock;
}

enum launch_variable term_variable(const struct term *term)
{
    if (term->kind == TERM_COUNTER)
        return VARIABLE_COUNTER + term->index;
    return term->kind == TERM_WORK_ITEM && term->value == ITEM_GLOBAL_ID ? VARIABLE_ID + term->index : VARIABLE_UNKNOWN;
}

static struct interval group_function(const struct solver *solver, int64_t function, unsigned dimension)
{
    int64_t global = solver->sizes->global[dimension], local = solver->sizes->local[dimension];
    if (!local && function == ITEM_ENQUEUED_LOCAL_SIZE)
        return (struct interval){1, INT32_MAX};
    if (!local)
        return function == ITEM_LOCAL_ID || function == ITEM_GROUP_ID ? (struct interval){0, global - 1}
                                                                      : (struct interval){1, global};
    struct interval id = solver->domain.of[VARIABLE_ID + dimension];
    int64_t first = id.low - solver->sizes->offset[dimension], last = id.high - solver->sizes->offset[dimension];
    int64_t whole_groups = global / local, rest = global % local;
    switch (function) {
    case ITEM_LOCAL_ID:
        return interval_apply(OPERATION_REMAINDER, LONG_TYPE, (struct interval){first, last}, interval_of(local));
    case ITEM_GROUP_ID:
        return (struct interval){first / local, last / local};
    case ITEM_LOCAL_SIZE:
        return (struct interval){last / local < whole_groups ? local : rest,
                                 first / local < whole_groups ? local : rest};
    case ITEM_GROUP_COUNT:
        return interval_of(whole_groups + (rest > 0));
    default:
        return interval_of(local);
    }
}

static struct interval work_item_function(const struct solver *solver, const struct term *term)
{
    switch (term->value) {
    case ITEM_GLOBAL_ID:
        return solver->domain.of[VARIABLE_ID + term->index];
    case ITEM_GLOBAL_SIZE:
        return interval_of(solver->sizes->global[term->index]);
    case ITEM_GLOBAL_OFFSET:
        return interval_of(solver->sizes->offset[term->index]);
    case ITEM_DIMENSIONS:
        return interval_of(solver->sizes->dimensions);
    default:
        return group_function(solver, term->value, term->index);
    }
}

/* Whether the loop's condition has this truth value in all of these iterations. */
static bool loop_is(struct solver *solver, const struct term *loop, int64_t first, int64_t last, bool truth)
{
    if (solver->budget < 0 || last > LAST_ITERATION)
        return false;
    set_variable(solver, VARIABLE_COUNTER + loop->index, (struct interval){first, last});
    return interval_is(solver_value(solver, loop->operands[0]), truth);
}

static int64_t fewest_iterations(struct solver *solver, const struct term *loop)
{
    int64_t done = 0, step = 1;
    for (; loop_is(solver, loop, done, done + step - 1, true); step *= 2)
        done += step;
    while (step /= 2)
        done += loop_is(solver, loop, done, done + step - 1, true) ? step : 0;
    return done;
}

/* Any iteration that certainly ends the loop is a limit, so a search by halves is right for every condition. */
static int64_t most_iterations(struct solver *solver, const struct term *loop, int64_t fewest)
{
    int64_t limit = fewest, step = 1;
    for (; !loop_is(solver, loop, limit, limit, false); step *= 2) {
        limit += step;
        if (limit > LAST_ITERATION)
            return LAST_ITERATION;
    }
    for (step /= 4; step; step /= 2)
        limit -= loop_is(solver, loop, limit - step, limit - step, false) ? step : 0;
    return limit;
}

static struct interval count_iterations(struct solver *solver, const struct term *loop)
{
    unsigned counter = VARIABLE_COUNTER + loop->index, probed = solver->probed;
    struct interval current = solver->domain.of[counter];
    solver->probed |= 1U << counter;
    int64_t fewest = fewest_iterations(solver, loop), most = most_iterations(solver, loop, fewest);
    solver->probed = probed;
    set_variable(solver, counter, current);
    return (struct interval){fewest, most};
}

static bool is_operation(const struct term *term, enum operation operation)
{
    return term->kind == TERM_OPERATION && term->index == operation;
}

/* What each operand of a comparison must lie in for it to have this truth value. */
static void limit_operands(struct solver *solver, const struct term *comparison, bool truth, struct interval limits[2])
{
    struct interval a = solver_value(solver, comparison->operands[0]);
    struct interval b = solver_value(solver, comparison->operands[1]);
    bool is_signed = comparison->type.is_signed;
    limits[0] = a;
    limits[1] = b;
    if (comparison->index == OPERATION_EQUAL && truth) {
        limits[0] = limits[1] = interval_common(a, b);
    } else if (comparison->index == OPERATION_EQUAL) {
        for (int i = 0; i < 2; i++) {
            struct interval own = i ? b : a, other = i ? a : b;
            if (!interval_is_single(own))
                limits[i] =
                    (struct interval){own.low + interval_is(other, own.low), own.high - interval_is(other, own.high)};
        }
    } else {
        struct interval lesser = truth ? a : b, greater = truth ? b : a;
        if ((!is_signed && greater.low < 0) || greater.high == INT64_MIN || lesser.low == INT64_MAX)
            return;
        lesser = interval_common(lesser, (struct interval){is_signed ? INT64_MIN : 0, greater.high - truth});
        limits[!truth] = lesser;
        limits[truth] = interval_common(greater, (struct interval){lesser.low + truth, INT64_MAX});
    }
}

/* An arm of `a < b ? a : b` and the like is limited by the test that chooses it. */
static struct interval value_of_arm(struct solver *solver, term_id test, bool truth, term_id arm)
{
    const struct term *term = &solver->terms[test];
    if (term->kind == TERM_NOT)
        return value_of_arm(solver, term->operands[0], !truth, arm);
    if (!is_operation(term, OPERATION_LESS) || (arm != term->operands[0] && arm != term->operands[1]))
        return solver_value(solver, arm);
    struct interval limits[2];
    limit_operands(solver, term, truth, limits);
    struct interval limit = limits[arm == term->operands[1]];
    return interval_is_empty(limit) ? solver_value(solver, arm) : limit;
}

static struct interval evaluate_compound(struct solver *solver, const struct term *term)
{
    const term_id *operands = term->operands;
    struct interval a = solver_value(solver, operands[0]);
    switch (term->kind) {
    case TERM_NOT:
        return (struct interval){!a.high, !a.low};
    case TERM_AND:
        return a.high ? interval_apply(OPERATION_MINIMUM, TRUTH_TYPE, a, solver_value(solver, operands[1])) : a;
    case TERM_OR:
        return a.low ? a : interval_apply(OPERATION_MAXIMUM, TRUTH_TYPE, a, solver_value(solver, operands[1]));
    case TERM_SELECT:
        if (interval_is_single(a))
            return solver_value(solver, operands[a.low ? 1 : 2]);
        a = value_of_arm(solver, operands[0], true, operands[1]);
        return interval_hull(a, value_of_arm(solver, operands[0], false, operands[2]));
    default:
        return interval_apply(term->index, term->type, a, solver_value(solver, operands[1]));
    }
}

static struct interval evaluate(struct solver *solver, const struct term *term)
{
    switch (term->kind) {
    case TERM_CONSTANT:
        return interval_of(term->value);
    case TERM_UNKNOWN:
        return interval_of_type(term->type);
    case TERM_WORK_ITEM:
        return work_item_function(solver, term);
    case TERM_COUNTER:
        return solver->domain.of[term_variable(term)];
    case TERM_ITERATIONS:
        return count_iterations(solver, term);
    default:
        return evaluate_compound(solver, term);
    }
}

struct interval solver_value(struct solver *solver, term_id id)
{
    const struct term *term = &solver->terms[id];
    struct slot *slot = &solver->slots[id];
    bool is_current = slot->evaluated_at;
    for (unsigned rest = term->variables; rest && is_current; rest &= rest - 1)
        is_current = slot->evaluated_at >= solver->changed_at[__builtin_ctz(rest)];
    if (is_current)
        return slot->value;

    solver->budget--;
    struct interval value = evaluate(solver, term);
    /* What is assumed about one iteration says nothing about the others. */
    if (slot->assumed_in == solver->round && !(term->variables & solver->probed)) {
        struct interval common = interval_common(value, slot->assumed);
        value = interval_is_empty(common) ? slot->assumed : common;
    }
    slot->value = value;
    slot->evaluated_at = solver->clock;
    return value;
}

/* The integers that lie in `product` once they are multiplied by a positive factor. */
static struct interval undo_factor(struct interval product, int64_t factor)
{
    return (struct interval){product.low / factor + (product.low % factor > 0),
                             product.high / factor - (product.high % factor < 0)};
}

/* The numbers, none of them negative, whose quotient by a positive divisor lies in the interval. */
static struct interval undo_divisor(struct interval quotient, int64_t divisor)
{
    struct interval starts;
    if (quotient.high == INT64_MAX ||
        !interval_without_wrap(OPERATION_MULTIPLY, LONG_TYPE, (struct interval){quotient.low, quotient.high + 1},
                               interval_of(divisor), &starts))
        return interval_of_type(LONG_TYPE);
    return (struct interval){starts.low, starts.high - 1};
}

static bool assume_arithmetic(struct solver *solver, const struct term *term, struct interval result)
{
    term_id first = term->operands[0], second = term->operands[1];
    struct interval a = solver_value(solver, first), b = solver_value(solver, second), whole;
    bool has_constant = interval_is_single(b) && b.low > 0;
    if (term->index == OPERATION_DIVIDE && has_constant && a.low >= 0)
        return solver_assume(solver, first, undo_divisor(result, b.low));
    if (term->index == OPERATION_SHIFT_RIGHT && has_constant && a.low >= 0 && b.low < 62)
        return solver_assume(solver, first, undo_divisor(result, INT64_C(1) << b.low));
    if (!interval_without_wrap(term->index, term->type, a, b, &whole))
        return true;
    switch (term->index) {
    case OPERATION_ADD:
        return solver_assume(solver, first, interval_apply(OPERATION_SUBTRACT, LONG_TYPE, result, b)) &&
               solver_assume(solver, second, interval_apply(OPERATION_SUBTRACT, LONG_TYPE, result, a));
    case OPERATION_SUBTRACT:
        return solver_assume(solver, first, interval_apply(OPERATION_ADD, LONG_TYPE, result, b)) &&
               solver_assume(solver, second, interval_apply(OPERATION_SUBTRACT, LONG_TYPE, a, result));
    case OPERATION_MULTIPLY:
        if (has_constant)
            return solver_assume(solver, first, undo_factor(result, b.low));
        return !interval_is_single(a) || a.low <= 0 || solver_assume(solver, second, undo_factor(result, a.low));
    default:
        return solver_assume(solver, first, result);
    }
}

static bool assume_connective(struct solver *solver, const struct term *term, struct interval truth)
{
    term_id first = term->operands[0], second = term->operands[1];
    if (truth.low == (term->kind == TERM_AND))
        return solver_assume(solver, first, truth) && solver_assume(solver, second, truth);
    if (interval_is(solver_value(solver, first), !truth.low))
        return solver_assume(solver, second, truth);
    return !interval_is(solver_value(solver, second), !truth.low) || solver_assume(solver, first, truth);
}

static bool assume_group(struct solver *solver, unsigned dimension, struct interval groups)
{
    int64_t local = solver->sizes->local[dimension], offset = solver->sizes->offset[dimension];
    if (!local)
        return true;
    struct interval ids = {offset + groups.low * local, offset + (groups.high + 1) * local - 1};
    ids = interval_common(ids, solver->domain.of[VARIABLE_ID + dimension]);
    if (interval_is_empty(ids))
        return false;
    set_variable(solver, VARIABLE_ID + dimension, ids);
    return true;
}

static bool assume_operands(struct solver *solver, const struct term *term, struct interval value)
{
    struct interval limits[2];
    switch (term->kind) {
    case TERM_WORK_ITEM:
        return term->value != ITEM_GROUP_ID || assume_group(solver, term->index, value);
    case TERM_NOT:
        return solver_assume(solver, term->operands[0], interval_of(!value.low));
    case TERM_AND:
    case TERM_OR:
        return assume_connective(solver, term, value);
    case TERM_OPERATION:
        if (term->index < OPERATION_LESS)
            return assume_arithmetic(solver, term, value);
        limit_operands(solver, term, value.low, limits);
        return solver_assume(solver, term->operands[0], limits[0]) &&
               solver_assume(solver, term->operands[1], limits[1]);
    default:
        return true;
    }
}

bool solver_assume(struct solver *solver, term_id id, struct interval interval)
{
    const struct term *term = &solver->terms[id];
    struct interval old = solver_value(solver, id), value = interval_common(old, interval);
    if (interval_is_empty(value))
        return false;
    if (interval_covers(value, old) || !term->variables)
        return true;
    if (term_variable(term) != VARIABLE_UNKNOWN) {
        set_variable(solver, term_variable(term), value);
        return true;
    }
    solver->slots[id].assumed = value;
    solver->slots[id].assumed_in = solver->round;
    solver->changed_at[31 - __builtin_clz(term->variables)] = ++solver->clock;
    return solver->budget < 0 || assume_operands(solver, term, value);
}
