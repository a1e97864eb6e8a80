/* What a twin keeps out of line, since a compiler's time grows faster than the number of checks in one function. */
#pragma once

#include "rewrite/rewriter.h"

/* These two count sites, so all bodies must have been copied. */

/* Whether the longer parts of checks are calls. Such a twin runs several times slower, and builds as much faster. */
bool is_compact(const struct rewriter *rewriter);

/* Whether the checked copy of one of the program's functions is to be built by itself. */
bool stays_out_of_line(const struct rewriter *rewriter, const struct function *function);
