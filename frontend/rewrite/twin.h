/* Rewrites a kernel into its twin, which checks what it does. */
#pragma once

#include "parse/unit.h"

/* Writes what source/twin_contract.h describes, for the request's kernel. Returns NULL, or why there is no twin. */
const char *write_twin(struct text *out, const struct unit *unit);
