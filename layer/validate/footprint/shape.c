/* Finds the shape of an access by taking its offset apart into a constant and multiples of other terms. */
#include "validate/footprint/shape.h"

#include "base/macros.h"

#include <stdlib.h>

struct summand {
    term_id term;
    int64_t factor;
};

struct sum {
    int64_t constant;
    size_t count;
    struct summand summands[8];
    int steps_left; /* terms share operands, so a walk over them may be long */
};

static bool add_summand(struct sum *sum, term_id term, int64_t factor)
{
    for (size_t i = 0; i < sum->count; i++) {
        if (sum->summands[i].term == term)
            return !__builtin_add_overflow(sum->summands[i].factor, factor, &sum->summands[i].factor);
    }
    if (sum->count == LENGTH(sum->summands))
        return false;
    sum->summands[sum->count++] = (struct summand){term, factor};
    return true;
}

/* Returns false if the sum has become too long or too large. */
static bool add_term(struct solver *solver, struct sum *sum, term_id id, int64_t factor)
{
    const struct term *term = &solver->terms[id];
    struct interval value = solver_value(solver, id), plain;
    int64_t product;
    if (sum->steps_left-- <= 0 || factor == INT64_MIN)
        return false;
    if (interval_is_single(value))
        return !__builtin_mul_overflow(value.low, factor, &product) &&
               !__builtin_add_overflow(sum->constant, product, &sum->constant);
    if (term->kind != TERM_OPERATION)
        return add_summand(sum, id, factor);

    /* A term stays whole if it wraps around, or if a guard says more about it than about its operands. */
    term_id first = term->operands[0], second = term->operands[1];
    struct interval a = solver_value(solver, first), b = solver_value(solver, second);
    if (!interval_without_wrap(term->index, term->type, a, b, &plain) || !interval_covers(value, plain))
        return add_summand(sum, id, factor);
    if (term->index != OPERATION_MULTIPLY)
        return add_term(solver, sum, first, factor) &&
               add_term(solver, sum, second, term->index == OPERATION_SUBTRACT ? -factor : factor);
    if (!interval_is_single(a) && !interval_is_single(b))
        return add_summand(sum, id, factor);
    return !__builtin_mul_overflow(interval_is_single(b) ? b.low : a.low, factor, &product) &&
           add_term(solver, sum, interval_is_single(b) ? first : second, product);
}

static int compare_factors(const void *a, const void *b)
{
    size_t x = magnitude(((const struct summand *)a)->factor), y = magnitude(((const struct summand *)b)->factor);
    return (x > y) - (x < y);
}

/* Makes `count` copies of the box, `pitch` apart. Returns false if it had to take in the gaps between them. */
static bool repeat(struct box *box, size_t pitch, size_t count)
{
    size_t length = box_end(box), added = size_multiply(pitch, count - 1);
    if (box_is_range(box) && pitch <= length) {
        box->width = size_add(length, added);
    } else if (box_is_range(box)) {
        *box = (struct box){0, length, count, 1, pitch, 0};
    } else if (box->slices == 1 && pitch % box->row_pitch == 0 && pitch / box->row_pitch <= box->rows) {
        box->rows = size_add(box->rows, added / box->row_pitch);
    } else if (box->slices == 1 && pitch >= length) {
        box->slices = count;
        box->slice_pitch = pitch;
    } else {
        *box = box_of_range(0, size_add(length, added));
        return false;
    }
    return true;
}

static bool shape_of_sum(struct solver *solver, struct sum *sum, size_t size, struct shape *shape)
{
    *shape = (struct shape){interval_of(sum->constant), box_of_range(0, size), true};
    qsort(sum->summands, sum->count, sizeof *sum->summands, compare_factors);
    for (const struct summand *summand = sum->summands; summand < sum->summands + sum->count; summand++) {
        struct interval value = solver_value(solver, summand->term), part;
        if (!summand->factor)
            continue;
        if (!interval_without_wrap(OPERATION_MULTIPLY, LONG_TYPE, value, interval_of(summand->factor), &part) ||
            !interval_without_wrap(OPERATION_ADD, LONG_TYPE, shape->offsets, part, &shape->offsets))
            return false;
        size_t count = size_add(span_of(value), 1);
        shape->is_exact &= repeat(&shape->box, magnitude(summand->factor), count);
        /* Only variables take all of their values, and in every combination. */
        shape->is_exact &= term_variable(&solver->terms[summand->term]) != VARIABLE_UNKNOWN;
    }
    return true;
}

static void add_strides(const struct solver *solver, const struct sum *sum, uint32_t size, struct strides *all)
{
    struct strides strides = {STRIDES_KNOWN, .bytes.low = sum->constant, .domain = solver->domain};
    if (__builtin_add_overflow(sum->constant, (int64_t)size - 1, &strides.bytes.high))
        strides.state = STRIDES_UNKNOWN;
    for (const struct summand *summand = sum->summands; summand < sum->summands + sum->count; summand++) {
        enum launch_variable variable = term_variable(&solver->terms[summand->term]);
        if (variable == VARIABLE_UNKNOWN || strides.factors[variable])
            strides.state = STRIDES_UNKNOWN;
        strides.factors[variable] = summand->factor;
    }
    strides_add(all, &strides);
}

/* Whether the access is made all over the present domain, with nothing assumed. */
static bool is_unconditional(struct solver *solver, const struct body_access *access)
{
    struct domain domain = solver->domain;
    solver_restart(solver, &domain);
    return interval_is(solver_value(solver, access->condition), true);
}

bool find_shape(struct solver *solver, const struct body_access *access, struct shape *shape, struct strides *strides)
{
    struct domain whole = solver_whole_domain(solver);
    solver_restart(solver, &whole);
    if (!solver_assume(solver, access->condition, interval_of(true)))
        return false;
    struct interval offsets = solver_value(solver, access->offset);
    struct sum sum = {.steps_left = 200};
    if (add_term(solver, &sum, access->offset, 1) && shape_of_sum(solver, &sum, access->size, shape)) {
        add_strides(solver, &sum, access->size, strides);
        shape->is_exact = shape->is_exact && !access->is_partial && is_unconditional(solver, access);
    } else {
        size_t length = size_add(span_of(offsets), access->size);
        *shape = (struct shape){offsets, box_of_range(0, length), false};
        strides->state = STRIDES_UNKNOWN;
    }
    return true;
}
