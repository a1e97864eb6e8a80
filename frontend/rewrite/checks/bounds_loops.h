/* Takes bounds checks out of loops. Before a counted loop the twin works out the least and the greatest value of each
 * index. If all are in bounds it runs a copy of the loop without their checks, and otherwise the checked one. */
#pragma once

#include "rewrite/pass.h"

/* The pass's `replace`. */
bool emit_loop_twice(struct rewriter *rewriter, struct node *node);

/* These return "" or the start of a condition, `proven || `, that makes the check needless. */
const char *prove_index(struct rewriter *rewriter, const struct dimension *dimension);
const char *prove_element(struct rewriter *rewriter, const struct access *access);
