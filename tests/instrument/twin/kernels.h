/* Kernels for the tests of twins. They share one source, which the driver then builds only once. */
#pragma once

#include "harness/fixture.h"

#define OUT_OF_BOUNDS .rule = "kernel/out-of-bounds", .kernel = true
#define AT_LEVEL_KERNEL .kernel = true

/* One of those in kernels.c, of a new program. */
cl_kernel make_test_kernel(const char *name);

/* shift(in, out, by) over zeroed buffers of COUNT ints. It reads `by` elements further than it writes. */
cl_kernel make_shift_kernel(cl_int by);

/* The judge has seen that no kernel ran without its twin. */
void expect_twins(void);
