/* Values of OpenCL C's types as text: "2.5", "{1, 2, 3}", "{mass=1.5, cell={4, 7}}". */
#pragma once

#include "base/text.h"
#include "objects/facts.h"

/* `bytes` has the type's size. Padding is never shown. */
void write_kernel_value(struct text *text, const struct type_facts *type, const void *bytes);
