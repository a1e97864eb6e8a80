/* Offsets that are sums of multiples of ids and counters, and whether they keep work-items apart. */
#pragma once

#include "validate/footprint/solver.h"

/* Of one access, or of several with the same factors. Start from {0}, which stands for none. */
struct strides {
    enum { STRIDES_NONE, STRIDES_KNOWN, STRIDES_UNKNOWN } state;
    int64_t factors[VARIABLE_COUNT];
    struct interval bytes; /* that are touched where all variables are 0 */
    struct domain domain;
};

/* From its least value to its greatest. */
static inline size_t span_of(struct interval interval)
{
    return (size_t)interval.high - (size_t)interval.low;
}

void strides_add(struct strides *all, const struct strides *added);

/* Whether no two work-items touch the same byte. */
bool strides_keep_items_apart(const struct strides *strides);
