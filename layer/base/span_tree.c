/* Disjoint ranges in the C library's binary tree. */
#include "base/span_tree.h"

#include "base/allocate.h"

#include <search.h>

static int compare(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

struct span *span_tree_find(const struct span_tree *tree, uintptr_t start, uintptr_t end)
{
    struct span **found = tfind(&(struct span){start, end}, &tree->root, compare);
    return found ? *found : NULL;
}

bool span_tree_insert(struct span_tree *tree, struct span *span)
{
    bool inserted = tsearch(span, &tree->root, compare) != NULL;
    if (!inserted)
        note_memory_ran_out();
    return inserted;
}

void span_tree_remove(struct span_tree *tree, const struct span *span)
{
    tdelete(span, &tree->root, compare);
}
