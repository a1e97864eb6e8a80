/* Which expressions have the same value in all work-items of a group that evaluate them together. */
#pragma once

#include "rewrite/tree/tree.h"

struct uniformity {
    const struct program *program;
    bool *variable_differs; /* by the variable's number */
    bool *result_differs;   /* by the function's */
    bool has_changed;
};

/* `functions` are those that the kernel reaches, by number. */
struct uniformity find_uniformity(const struct program *program, struct function *const *functions, size_t count);

/* A load from shared memory at a uniform address counts as uniform: otherwise the kernel has a race. */
bool is_uniform(const struct uniformity *uniformity, const struct node *expression);

/* Whether all the work-items that enter `scope` get to `node` equally often. A `return` does not count as missing it.
 */
bool is_reached_uniformly(const struct uniformity *uniformity, const struct node *node, const struct node *scope);
