/* What the built-in functions do with their pointers. */
#pragma once

#include "rewrite/pass.h"

/* Fills what `hears` may see. */
void read_builtin(struct operation *operation, struct node *call);

/* Writes declarations that evaluate the arguments, and fills the rest. */
void hoist_builtin(struct rewriter *rewriter, struct operation *operation);
