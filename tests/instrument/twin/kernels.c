/* The source that the tests of twins share. */
#include "instrument/twin/kernels.h"

static const char source[] =
    "kernel void shift(global const int *in, global int *out, int by)\n"
    "{ int i = get_global_id(0); out[i] = in[i + by]; }\n"
    "kernel void both(global const int *in, global int *out, int by)\n"
    "{ int i = get_global_id(0); int a = in[i - by];\n"
    "  out[i + by] = a; }\n"
    "int inner(global const int *p, int at) { return p[at]; }\n"
    "int outer(global const int *p, int at) { return inner(p + 1, at - 1); }\n"
    "kernel void nested(global const int *in, global int *out, int by)\n"
    "{ out[get_global_id(0)] = outer(in, get_global_id(0) + by); }\n"
    "kernel void grid(global int *out, int width)\n"
    "{ out[get_global_id(1) * width + get_global_id(0)] = 1; }\n"
    "kernel void tiled(global int *out, local int *tile)\n"
    "{ tile[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[0]; }\n"
    "kernel void table(global int *out, int at)\n"
    "{ int squares[4] = {0, 1, 4, 9}; *out = squares[at]; }\n"
    "kernel void wide(global const float *in, global float4 *out, int at)\n"
    "{ *out = vload4(0, in + at); }\n"
    "kernel void cast(global const float *in, global float4 *out, int at)\n"
    "{ *out = *(global const float4 *)(in + at); }\n"
    "kernel void divide(global int *out, int by) { *out = 100 / by; }\n"
    "kernel void follow(global ulong *address, int at) { ((global int *)*address)[at] = 7; }\n"
    "typedef struct { int values[64]; char last; } large;\n"
    "kernel void mixed(global int *out, char c, float4 v, large l, global int *none, constant int *k)\n"
    "{ *out = c + (int)v.w + l.values[63] + l.last + !none + k[0]; }\n"
    "kernel void greet(int n) { printf(\"hello %d\\n\", n); }\n";

cl_kernel make_test_kernel(const char *name)
{
    return make_named_kernel(make_program(source, ""), name);
}

cl_kernel make_shift_kernel(cl_int by)
{
    cl_kernel kernel = make_test_kernel("shift");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, BYTES), out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out) && !SET_ARGUMENT(kernel, 2, by));
    return kernel;
}

void expect_twins(void)
{
    EXPECT(scenario_unchecked("the inside of kernels") == 0);
}
