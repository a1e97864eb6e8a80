/* Questions about statements: their conditions, and where jumps lead. */
#pragma once

#include "rewrite/tree/tree.h"

static inline bool is_statement(const struct node *node, enum CXCursorKind kind)
{
    return node->cursor.kind == kind;
}

bool is_loop(const struct node *node);
struct node *body_of_loop(const struct node *loop);

/* What decides whether the node's other children run: the condition of if, switch, a loop or ?:, or the left side of &&
 * or ||. NULL for any other node, and for a loop without one. */
struct node *condition_of(const struct program *program, const struct node *node);

/* The loop or switch that a break or a continue belongs to; the function's body for return and goto; else NULL. */
struct node *target_of_jump(const struct node *node);

/* Also true of the node itself. */
bool is_within(const struct node *node, const struct node *ancestor);

/* Whether `jump` is one, lies in `statement`, and leads out of it. */
bool jumps_out_of(const struct node *jump, const struct node *statement);
bool has_jump_out(const struct node *statement);
