/* What the program calls an object, judging by the source of the call that created it. */
#pragma once

#include "host/stack/site.h"

/* The variable that gets the object created at `site`, as the source has it: "input", "state->queue", "rows[i]". If a
 * helper returns the object, it is the variable of the helper's caller. Works for C, C++, Fortran and Python.
 *
 * Interned; NULL if the source is missing or leaves a doubt. Slow only the first time for a site. Hold no lock. */
const char *site_result_name(const struct site *site);
