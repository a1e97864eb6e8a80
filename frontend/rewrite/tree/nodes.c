/* Answers simple questions about nodes. */
#include "rewrite/tree/tree.h"

#include <string.h>

bool has_symbol(const struct node *node, enum node_kind kind, const char *symbol)
{
    return node->kind == kind && strcmp(node->symbol, symbol) == 0;
}

struct node *unwrapped(const struct node *node)
{
    while (node->kind == NODE_PARENTHESES)
        node = node->first;
    return (struct node *)node;
}

struct node *unconverted(const struct node *node)
{
    while (node->kind == NODE_PARENTHESES || node->kind == NODE_CONVERSION)
        node = node->first;
    return (struct node *)node;
}

struct node *user_of(const struct node *node, const struct node **operand)
{
    while (node->parent->kind == NODE_PARENTHESES)
        node = node->parent;
    *operand = node;
    return node->parent;
}

struct node *next_node(const struct node *node, const struct node *root)
{
    if (node->first)
        return node->first;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

struct node *nth_child(const struct node *node, unsigned index)
{
    struct node *child = node->first;
    while (child && index--)
        child = child->next;
    return child;
}

unsigned child_count(const struct node *node)
{
    unsigned count = 0;
    FOR_EACH_NODE (child, node)
        count++;
    return count;
}

/* A built-in function changes only what it is given a pointer to. */
static bool call_has_side_effects(const struct node *call)
{
    FOR_EACH_NODE (argument, call)
        if (argument->shape == SHAPE_POINTER)
            return true;
    return call->callee || call->shape == SHAPE_NONE;
}

bool has_side_effects(const struct node *node)
{
    for (const struct node *part = node; part; part = next_node(part, node))
        if (part->kind == NODE_ASSIGNMENT || part->kind == NODE_INCREMENT || part->kind == NODE_ASSEMBLY ||
            (part->kind == NODE_CALL && call_has_side_effects(part)))
            return true;
    return false;
}

bool is_literal(const struct node *node)
{
    for (const struct node *part = node; part; part = next_node(part, node))
        if (part->kind == NODE_VARIABLE || part->kind == NODE_CALL)
            return false;
    return true;
}
