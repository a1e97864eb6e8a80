/* Which functions a kernel reaches, and by which calls. */
#pragma once

#include "rewrite/rewriter.h"

/* Builds their trees, lists and numbers them and their calls, and refuses a kernel that can have no faithful twin. */
void find_reached_functions(struct rewriter *rewriter);
