/* A set of address ranges that do not overlap. The caller locks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct span {
    uintptr_t start, end;
};

struct span_tree {
    void *root;
};

/* One that shares a byte with the range, or NULL. */
struct span *span_tree_find(const struct span_tree *tree, uintptr_t start, uintptr_t end);

/* False if memory has run out. The span must stay where it is until it is removed. */
bool span_tree_insert(struct span_tree *tree, struct span *span);
void span_tree_remove(struct span_tree *tree, const struct span *span);
