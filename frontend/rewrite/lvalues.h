/* Takes an lvalue apart: `cells[i].corners[k].x` is a pointer, a member, a dimension and a component. */
#pragma once

#include "rewrite/pass.h"

/* Whether the node is an lvalue whose value is read, and is not part of a longer one. */
bool is_load(const struct node *node);

/* The two operands of a subscript, which may come in either order. */
struct node *subscripted(const struct node *subscript);
struct node *index_of(const struct node *subscript);

/* The struct, array or vector that the lvalue is a part of, without parentheses; NULL if it is no part of one. */
struct node *containing_value(const struct node *lvalue);

/* The pointer that the lvalue follows, as in `*p`, `p[i]` and `p->m`; NULL if it follows none itself. */
struct node *followed_pointer(const struct node *lvalue);

/* The innermost of the containing values. */
struct node *root_of(const struct node *lvalue);

/* Whether it is a last member with room for at most one element, which by custom stands for any number. */
bool is_flexible(const struct node *array);

/* If so, it may lie past the element that its pointer selects. */
bool has_flexible_part(const struct node *lvalue);

/* Fills what `hears` may see. False if the lvalue is neither in a variable nor behind a pointer. */
bool read_lvalue(struct access *access, struct node *lvalue, enum twin_action action);

/* Writes declarations that evaluate the pointer and the indices, and fills the rest. */
void hoist_lvalue(struct rewriter *rewriter, struct access *access);
