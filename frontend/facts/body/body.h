/* Describes what the body of a kernel does with memory, as objects/kernel_body.h has it. */
#pragma once

#include "parse/syntax.h"

/* Writes a record "body", unless the kernel is beyond the analysis. `steps_left` bounds the work for a whole unit. */
void write_body(struct text *out, const struct unit *unit, CXCursor kernel, int64_t *steps_left);

enum { BODY_STEPS_FOR_UNIT = 1000 * 1000 };
