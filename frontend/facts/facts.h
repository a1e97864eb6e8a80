/* What the layer wants to know about every source; objects/facts.h has it as structs. */
#pragma once

#include "parse/syntax.h"

void write_kernels(struct text *out, const struct unit *unit);
void write_diagnostics(struct text *out, const struct unit *unit);
