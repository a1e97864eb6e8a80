/* Loads, stores and calls of built-in functions, with the passes' checks around them. */
#pragma once

#include "rewrite/rewriter.h"

/* False if the node is no operation that a pass hears; nothing is written then. */
bool emit_operation(struct rewriter *rewriter, struct node *node);
