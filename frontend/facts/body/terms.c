/* Makes terms, shares equal ones, and simplifies them. */
#include "facts/body/terms.h"

#include "base/hash.h"

#include <string.h>

struct replacement {
    unsigned substitution;
    term_id term;
};

static term_id *place_of(const struct terms *terms, const struct term *term)
{
    for (size_t i = hash_bytes(term, sizeof *term, 0);; i++) {
        term_id *place = &terms->table[i & (terms->table_size - 1)];
        if (!*place || memcmp(&terms->all.items[*place], term, sizeof *term) == 0)
            return place;
    }
}

static term_id append(struct terms *terms, struct term term)
{
    APPEND(terms->all, term);
    APPEND(terms->replacements, (struct replacement){0});
    return (term_id)terms->all.count - 1;
}

static void grow_table(struct terms *terms)
{
    free(terms->table);
    while (terms->table_size < 4 * terms->all.count)
        terms->table_size = terms->table_size ? 2 * terms->table_size : 256;
    terms->table = NEW(term_id, terms->table_size);
    for (term_id id = FIRST_INPUT; id < terms->all.count; id++) {
        if (terms->all.items[id].kind != TERM_UNKNOWN)
            *place_of(terms, &terms->all.items[id]) = id;
    }
}

static term_id share(struct terms *terms, struct term term)
{
    if (2 * terms->all.count >= terms->table_size)
        grow_table(terms);
    term_id *place = place_of(terms, &term);
    if (!*place)
        *place = append(terms, term);
    return *place;
}

void terms_open(struct terms *terms)
{
    *terms = (struct terms){0};
    append(terms, (struct term){.kind = TERM_CONSTANT, .type = TRUTH_TYPE, .value = 0});
    append(terms, (struct term){.kind = TERM_CONSTANT, .type = TRUTH_TYPE, .value = 1});
}

void terms_close(struct terms *terms)
{
    free(terms->all.items);
    free(terms->replacements.items);
    free(terms->table);
}

bool term_is_constant(const struct terms *terms, term_id id, int64_t *value)
{
    *value = term_at(terms, id).value;
    return term_at(terms, id).kind == TERM_CONSTANT;
}

bool term_applies(const struct terms *terms, term_id id, enum operation operation)
{
    return term_at(terms, id).kind == TERM_OPERATION && term_at(terms, id).index == operation;
}

static struct integer_type result_type(struct term term)
{
    return term.kind == TERM_OPERATION && term.index >= OPERATION_LESS ? TRUTH_TYPE : term.type;
}

static struct interval possible_values(const struct terms *terms, term_id id)
{
    struct term term = term_at(terms, id);
    return term.kind == TERM_CONSTANT ? interval_of(term.value) : interval_of_type(result_type(term));
}

static bool is_truth_value(const struct terms *terms, term_id id)
{
    return interval_covers(interval_of_type(TRUTH_TYPE), possible_values(terms, id));
}

term_id term_constant(struct terms *terms, int64_t value)
{
    if (value == 0 || value == 1)
        return (term_id)value;
    return share(terms, (struct term){.kind = TERM_CONSTANT, .type = LONG_TYPE, .value = value});
}

term_id term_unknown(struct terms *terms, struct integer_type type)
{
    unsigned counters = ((1U << terms->open_loops) - 1) << VARIABLE_COUNTER;
    uint16_t variables = (uint16_t)(1U << VARIABLE_UNKNOWN | counters);
    return append(terms, (struct term){.kind = TERM_UNKNOWN, .type = type, .variables = variables});
}

term_id term_leaf(struct terms *terms, enum term_kind kind, struct integer_type type, unsigned index, int64_t value)
{
    struct term term = {.kind = (uint8_t)kind, .type = type, .index = (uint16_t)index, .value = value};
    bool differs_by_item = value <= ITEM_GROUP_ID || value == ITEM_LOCAL_SIZE;
    if (kind == TERM_COUNTER)
        term.variables = (uint16_t)(1U << (VARIABLE_COUNTER + index));
    else if (kind == TERM_WORK_ITEM && differs_by_item)
        term.variables = (uint16_t)(1U << (VARIABLE_ID + index));
    return share(terms, term);
}

static term_id compound(struct terms *terms, struct term term)
{
    for (int i = 0; i < 3; i++) {
        struct term operand = term_at(terms, term.operands[i]);
        term.variables |= operand.variables;
        term.depth = operand.depth >= term.depth ? operand.depth + 1 : term.depth;
    }
    if (term.kind == TERM_ITERATIONS)
        term.variables &= (uint16_t) ~(1U << (VARIABLE_COUNTER + term.index));
    return term.depth > MAX_TERM_DEPTH ? term_unknown(terms, result_type(term)) : share(terms, term);
}

term_id term_iterations(struct terms *terms, unsigned loop, term_id goes_on)
{
    if (goes_on == TERM_FALSE)
        return term_constant(terms, 0);
    return compound(
        terms,
        (struct term){.kind = TERM_ITERATIONS, .type = LONG_TYPE, .index = (uint16_t)loop, .operands = {goes_on}});
}

/* What `sum` has beyond `base`, if it is that or that plus something. */
static bool find_excess(const struct terms *terms, term_id sum, term_id base, term_id *excess)
{
    bool adds = term_applies(terms, sum, OPERATION_ADD) && term_at(terms, sum).operands[0] == base &&
                term_at(terms, sum).type.bits == 64;
    *excess = sum == base ? TERM_FALSE : term_at(terms, sum).operands[1];
    return adds || sum == base;
}

/* Intervals cannot tell when `start + i` reaches `start + n`, but they can when `i` reaches `n`. */
static void cancel_common_summand(const struct terms *terms, term_id *a, term_id *b)
{
    term_id x, y, base = term_at(terms, *a).operands[0];
    if (find_excess(terms, *a, base, &x) && find_excess(terms, *b, base, &y)) {
        *a = x;
        *b = y;
    }
}

static bool is_commutative(enum operation operation)
{
    return operation == OPERATION_ADD || operation == OPERATION_MULTIPLY || operation >= OPERATION_BIT_AND;
}

/* Returns whether `a`, or 0, is the result. */
static bool is_trivial(enum operation operation, int64_t constant, term_id *a)
{
    bool keeps_for_zero = operation == OPERATION_ADD || operation == OPERATION_SUBTRACT ||
                          operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT ||
                          operation == OPERATION_BIT_OR || operation == OPERATION_BIT_XOR;
    if (constant == 0 && (operation == OPERATION_MULTIPLY || operation == OPERATION_BIT_AND)) {
        *a = TERM_FALSE;
        return true;
    }
    return constant == 0 ? keeps_for_zero
                         : constant == 1 && (operation == OPERATION_MULTIPLY || operation == OPERATION_DIVIDE);
}

term_id term_operation(struct terms *terms, enum operation operation, struct integer_type type, term_id a, term_id b)
{
    int64_t x, y;
    if (operation == OPERATION_EQUAL && type.bits == 64)
        cancel_common_summand(terms, &a, &b);
    bool is_left_constant = term_is_constant(terms, a, &x), is_right_constant = term_is_constant(terms, b, &y);
    if (is_left_constant && is_right_constant) {
        struct interval result = interval_apply(operation, type, interval_of(x), interval_of(y));
        return interval_is_single(result) ? term_constant(terms, result.low) : term_unknown(terms, type);
    }
    if (is_left_constant && is_commutative(operation) && operation != OPERATION_LESS)
        return term_operation(terms, operation, type, b, a);
    if (is_right_constant && is_trivial(operation, y, &a))
        return a;
    if (is_right_constant && operation == OPERATION_SHIFT_LEFT && y > 0 && y < type.bits - 1)
        return term_operation(terms, OPERATION_MULTIPLY, type, a, term_constant(terms, INT64_C(1) << y));
    bool are_truth_values = is_truth_value(terms, a) && is_truth_value(terms, b);
    if (are_truth_values && operation == OPERATION_BIT_AND)
        return term_and(terms, a, b);
    if (are_truth_values && operation == OPERATION_BIT_OR)
        return term_or(terms, a, b);
    if (are_truth_values && operation == OPERATION_EQUAL && is_right_constant)
        return y ? a : term_not(terms, a);
    return compound(
        terms, (struct term){.kind = TERM_OPERATION, .type = type, .index = (uint16_t)operation, .operands = {a, b}});
}

term_id term_convert(struct terms *terms, struct integer_type type, term_id a)
{
    if (interval_covers(interval_of_type(type), possible_values(terms, a)))
        return a;
    return type.bits == 1 ? term_is_not_zero(terms, a) : term_operation(terms, OPERATION_CONVERT, type, a, TERM_FALSE);
}

term_id term_is_not_zero(struct terms *terms, term_id a)
{
    return term_not(terms, term_operation(terms, OPERATION_EQUAL, LONG_TYPE, a, TERM_FALSE));
}

term_id term_not(struct terms *terms, term_id a)
{
    if (a <= TERM_TRUE)
        return !a;
    if (term_at(terms, a).kind == TERM_NOT)
        return term_at(terms, a).operands[0];
    return compound(terms, (struct term){.kind = TERM_NOT, .type = TRUTH_TYPE, .operands = {a}});
}

static bool are_opposite(const struct terms *terms, term_id a, term_id b)
{
    struct term later = term_at(terms, a > b ? a : b);
    return later.kind == TERM_NOT && later.operands[0] == (a > b ? b : a);
}

/* `decisive` is the value of an operand that makes the other one irrelevant. */
static term_id connect(struct terms *terms, enum term_kind kind, term_id decisive, term_id a, term_id b)
{
    if (a == decisive || b == decisive || are_opposite(terms, a, b))
        return decisive;
    if (a <= TERM_TRUE || b <= TERM_TRUE || a == b)
        return a <= TERM_TRUE ? b : a;
    return compound(terms, (struct term){.kind = (uint8_t)kind, .type = TRUTH_TYPE, .operands = {a, b}});
}

term_id term_and(struct terms *terms, term_id a, term_id b)
{
    return connect(terms, TERM_AND, TERM_FALSE, a, b);
}

term_id term_or(struct terms *terms, term_id a, term_id b)
{
    return connect(terms, TERM_OR, TERM_TRUE, a, b);
}

term_id term_select(struct terms *terms, term_id test, term_id a, term_id b)
{
    if (test <= TERM_TRUE || a == b)
        return test ? a : b;
    if (is_truth_value(terms, a) && is_truth_value(terms, b) && (a <= TERM_TRUE || b <= TERM_TRUE)) {
        term_id other = a <= TERM_TRUE ? b : a, chooses_constant = a <= TERM_TRUE ? test : term_not(terms, test);
        return (a <= TERM_TRUE ? a : b) ? term_or(terms, chooses_constant, other)
                                        : term_and(terms, term_not(terms, chooses_constant), other);
    }
    return compound(terms, (struct term){.kind = TERM_SELECT, .type = LONG_TYPE, .operands = {test, a, b}});
}

term_id split_conditions(struct terms *terms, term_id *a, term_id *b)
{
    if (*a == *b) {
        term_id common = *a;
        *a = *b = TERM_TRUE;
        return common;
    }
    term_id *later = *a > *b ? a : b, added = *later;
    struct term term = term_at(terms, *later);
    *later = term.kind == TERM_AND ? term.operands[0] : TERM_TRUE;
    added = term.kind == TERM_AND ? term.operands[1] : added;
    term_id common = split_conditions(terms, a, b);
    *later = term_and(terms, *later, added);
    return common;
}

void substitution_begin(struct terms *terms, unsigned loop)
{
    terms->substitution++;
    terms->replaced_counter = VARIABLE_COUNTER + loop;
}

void substitution_add(struct terms *terms, term_id old, term_id new)
{
    terms->replacements.items[old] = (struct replacement){terms->substitution, new};
}

static term_id rebuild(struct terms *terms, struct term term)
{
    term_id a = substitute(terms, term.operands[0]), b = substitute(terms, term.operands[1]);
    switch (term.kind) {
    case TERM_ITERATIONS:
        return term_iterations(terms, term.index, a);
    case TERM_NOT:
        return term_not(terms, a);
    case TERM_AND:
        return term_and(terms, a, b);
    case TERM_OR:
        return term_or(terms, a, b);
    case TERM_SELECT:
        return term_select(terms, a, b, substitute(terms, term.operands[2]));
    default:
        return term_operation(terms, term.index, term.type, a, b);
    }
}

term_id substitute(struct terms *terms, term_id id)
{
    struct term term = term_at(terms, id);
    if (terms->replacements.items[id].substitution == terms->substitution)
        return terms->replacements.items[id].term;
    if (term.kind < TERM_ITERATIONS || !(term.variables >> terms->replaced_counter & 1))
        return id;
    term_id replaced = rebuild(terms, term);
    substitution_add(terms, id, replaced);
    return replaced;
}
