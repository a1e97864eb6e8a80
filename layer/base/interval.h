/* The integer arithmetic of OpenCL C, on intervals. A result holds every value that the operation can give.
 *
 * A ulong is held as the long with the same bits, so that adding, subtracting and multiplying need not care. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct interval {
    int64_t low, high; /* both included */
};

struct integer_type {
    uint8_t bits; /* 1 for a truth value */
    uint8_t is_signed;
};

#define TRUTH_TYPE ((struct integer_type){1, false})
#define LONG_TYPE ((struct integer_type){64, true})

enum operation {
    OPERATION_CONVERT, /* has one operand */
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_SHIFT_LEFT, /* the count is not masked */
    OPERATION_SHIFT_RIGHT,
    OPERATION_BIT_AND,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_MINIMUM,
    OPERATION_MAXIMUM,
    OPERATION_LESS, /* these two give a truth value, and their type is that of the operands */
    OPERATION_EQUAL,
    OPERATION_COUNT
};

static inline struct interval interval_of(int64_t value)
{
    return (struct interval){value, value};
}

static inline bool interval_is_single(struct interval a)
{
    return a.low == a.high;
}

static inline bool interval_is(struct interval a, int64_t value)
{
    return a.low == value && a.high == value;
}

static inline bool interval_is_empty(struct interval a)
{
    return a.low > a.high;
}

static inline bool interval_covers(struct interval outer, struct interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static inline struct interval interval_common(struct interval a, struct interval b)
{
    return (struct interval){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

static inline struct interval interval_hull(struct interval a, struct interval b)
{
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

struct interval interval_of_type(struct integer_type type);

/* A conversion, sum, difference or product as in mathematics. Returns false if it does not fit the type. */
bool interval_without_wrap(enum operation operation, struct integer_type type, struct interval a, struct interval b,
                           struct interval *result);

/* Unsigned numbers and conversions wrap around. Where an int overflows or a divisor may be 0, any value can result. */
struct interval interval_apply(enum operation operation, struct integer_type type, struct interval a,
                               struct interval b);
