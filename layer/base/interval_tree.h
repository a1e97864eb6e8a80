/* A set of ranges that may overlap. Its nodes lie inside the caller's records, and the caller locks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct interval {
    uintptr_t start, end; /* not empty */

    /* The tree's. */
    uintptr_t highest_end;
    uint64_t serial;
    struct interval *children[2];
};

struct interval_tree {
    struct interval *root;
    uint64_t insertions;
};

void interval_tree_insert(struct interval_tree *tree, struct interval *interval);
void interval_tree_remove(struct interval_tree *tree, const struct interval *interval);

/* Offers `accepts` the intervals that share a byte with the range, by their starts and then newest first, and returns
 * the first that it accepts, or NULL. */
struct interval *interval_tree_find(const struct interval_tree *tree, uintptr_t start, uintptr_t end,
                                    bool (*accepts)(struct interval *interval, void *data), void *data);
