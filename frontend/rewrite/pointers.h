/* Follows each pointer back to its object. A pointer's bounds are in a variable of the twin, which is right from the
 * moment when the pointer has been evaluated. */
#pragma once

#include "rewrite/rewriter.h"

/* Whether a pointer into a row of an array of arrays is confined to that row. Flat access from `a[0]` or `&a[i][j]` is
 * common and works everywhere, so usually only `a[i]` is. */
enum rows { ROWS_NEVER, ROWS_USUALLY, ROWS_ALWAYS };

/* Returns the variable's name. Call it before the pointer is emitted. */
const char *bounds_of_pointer(struct rewriter *rewriter, struct node *pointer, enum rows rows);

/* Declares a variable for bounds at the top of the function. They begin as those of a null pointer. */
const char *new_bounds(struct rewriter *rewriter);

/* Statements that set `bounds` to those of the variable itself. */
void put_variable_bounds(struct rewriter *rewriter, struct variable *variable, const char *bounds);

/* Gives `rewriter->function`'s pointer variables their bounds, and writes the statements that take its parameters'. */
void enter_pointers(struct rewriter *rewriter);

/* The two steps of emit() that concern pointers. Each returns false if it has nothing to do with the node. The first
 * passes a pointer's bounds on to where the pointer goes, and the second makes bounds that no variable has yet. */
bool emit_passing_bounds(struct rewriter *rewriter, struct node *node);
bool emit_deriving_bounds(struct rewriter *rewriter, struct node *node);

/* It keeps track of pointers in memory that are stepped in place. */
extern const struct pass pointer_steps_pass;
