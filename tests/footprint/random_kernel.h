/* Writes random kernels `void kN(global int *out, int a, uint b, LOG)`, which end, and never divide by zero.
 * They access memory only through READ(pointer, index) and WRITE(pointer, index), for the source around them to define.
 */
#pragma once

#include "base/text.h"

/* The helper functions that the kernels call. */
void write_helpers(struct text *out);

void write_random_kernel(struct text *out, unsigned number);
