/* The lists of globs that choose the calls of a trace. One that starts with "-" leaves out what it matches. */
#pragma once

#include "call/entry.h"
#include "report/config/options.h"

/* A list that only leaves out, or is empty, lets all else pass. */
bool filter_passes(const struct strings *globs, const char *name);

/* Returns false, after saying so, if a glob matches no function. */
bool filter_functions(const struct strings *globs, bool passes[ENTRY_COUNT], problem_printer *print_problem);
