/* The interval tree is a treap, in which each node knows the highest end below it. */
#include "base/interval_tree.h"

#include "base/hash.h"

static uint64_t priority(const struct interval *node)
{
    return hash_bytes(&node->serial, sizeof node->serial, 0);
}

static bool comes_after(const struct interval *a, const struct interval *b)
{
    return a->start != b->start ? a->start > b->start : a->serial < b->serial;
}

static struct interval *with_child(struct interval *node, bool side, struct interval *child)
{
    node->children[side] = child;
    node->highest_end = node->end;
    for (unsigned i = 0; i < 2; i++) {
        if (node->children[i] && node->children[i]->highest_end > node->highest_end)
            node->highest_end = node->children[i]->highest_end;
    }
    return node;
}

static struct interval *inserted(struct interval *node, struct interval *interval)
{
    if (!node)
        return interval;
    bool side = comes_after(interval, node);
    struct interval *child = inserted(node->children[side], interval);
    if (child != interval || priority(child) <= priority(node))
        return with_child(node, side, child);
    return with_child(child, !side, with_child(node, side, child->children[!side]));
}

void interval_tree_insert(struct interval_tree *tree, struct interval *interval)
{
    *interval = (struct interval){interval->start, interval->end, interval->end, tree->insertions++, {NULL, NULL}};
    tree->root = inserted(tree->root, interval);
}

static struct interval *joined(struct interval *left, struct interval *right)
{
    if (!left || !right)
        return left ? left : right;
    return priority(left) > priority(right) ? with_child(left, true, joined(left->children[1], right))
                                            : with_child(right, false, joined(left, right->children[0]));
}

static struct interval *removed(struct interval *node, const struct interval *interval)
{
    if (node == interval)
        return joined(node->children[0], node->children[1]);
    bool side = comes_after(interval, node);
    return with_child(node, side, removed(node->children[side], interval));
}

void interval_tree_remove(struct interval_tree *tree, const struct interval *interval)
{
    tree->root = removed(tree->root, interval);
}

static struct interval *search(struct interval *node, uintptr_t start, uintptr_t end,
                               bool (*accepts)(struct interval *interval, void *data), void *data)
{
    for (; node && node->highest_end > start; node = node->children[1]) {
        struct interval *found = search(node->children[0], start, end, accepts, data);
        if (found || node->start >= end)
            return found;
        if (node->end > start && accepts(node, data))
            return node;
    }
    return NULL;
}

struct interval *interval_tree_find(const struct interval_tree *tree, uintptr_t start, uintptr_t end,
                                    bool (*accepts)(struct interval *interval, void *data), void *data)
{
    return search(tree->root, start, end, accepts, data);
}
