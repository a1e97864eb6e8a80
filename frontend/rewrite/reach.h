/* Which functions a kernel reaches, and by which calls. */
#pragma once

#include "rewrite/rewriter.h"

/* Builds their trees, lists and numbers them and their calls, and refuses a kernel that can have no faithful twin. */
void find_reached_functions(struct rewriter *rewriter);

/* Where the node names a parameter that never changes, and to which all calls pass the same, that argument, and so on
 * towards the kernel. Otherwise the node itself. Neither has parentheses or conversions. */
const struct node *passed_value(const struct node *node);
