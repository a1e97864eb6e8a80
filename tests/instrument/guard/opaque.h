/* Kernels whose ids pass through a volatile variable, so that no footprint finds their mistakes before the guards do.
 */
#pragma once

#include "harness/fixture.h"

#define OPAQUE_IDS                                                           \
    "size_t opaque(size_t id) { volatile size_t copy = id; return copy; }\n" \
    "#define get_global_id(dimension) opaque(get_global_id(dimension))\n"

static inline cl_kernel make_opaque_fill_kernel(cl_mem out, cl_int value)
{
    cl_kernel kernel =
        make_kernel(OPAQUE_IDS "kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, value));
    return kernel;
}
