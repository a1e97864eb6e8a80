/* What the check for races must know of a kernel as a whole: what it writes, and its ways of ordering other than
 * barriers. */
#pragma once

#include "rewrite/pass.h"

struct race_traits {
    /* Every write to that space is made of aligned units of so many bytes. 0 if there is none. */
    unsigned global_unit, local_unit;

    bool has_copies;
    bool has_atomics, has_fences;
    bool has_global_barrier;
    bool has_sub_group_barrier;
    bool has_assembly;
    bool acquires_globally; /* see may_acquire() */

    /* By the function's number: it has atomics in front of which it is usual to look at the value. */
    bool *swaps_atomically, *updates_extremes;
};

struct race_traits find_race_traits(const struct rewriter *rewriter);

/* Whether the work-item may learn from this operation that another has finished with some memory. That order is not
 * followed: the work-item's later accesses are accused of nothing. */
bool may_acquire(const struct race_traits *traits, const struct operation *operation);

/* Whether a plain load or store is meant to meet atomics, or to serve as one. */
bool counts_as_atomic(const struct rewriter *rewriter, const struct race_traits *traits,
                      const struct operation *operation);

/* Compare-and-swap, exchange and load, of which locks and flags are made. */
bool is_swap_or_load(const struct operation *operation);
