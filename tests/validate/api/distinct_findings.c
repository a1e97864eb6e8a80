/* Two mistakes that meet in one call or on one line are two findings, and a loop that repeats them adds none. */
#include "harness/fixture.h"

SCENARIO(two_handles_of_one_call, .rule = "handle/null", .driver = "plain")
{
    cl_mem from = faulty ? NULL : make_buffer(0, BYTES), to = faulty ? NULL : make_buffer(0, BYTES);
    for (int i = 0; i < 3; i++)
        BLAME(clEnqueueCopyBuffer(queue, from, to, 0, 0, BYTES, 0, NULL, NULL));
    EXPECT(scenario_findings("handle/null") == (faulty ? 2 : 0));
}

SCENARIO(both_sides_of_one_copy, .rule = "range/out-of-bounds", .driver = "plain")
{
    cl_mem from = make_buffer(0, BYTES), to = make_buffer(0, BYTES);
    for (size_t i = 0; i < 3; i++)
        BLAME(clEnqueueCopyBuffer(queue, from, to, i + 1, i + 1, faulty ? BYTES : 4, 0, NULL, NULL));
    EXPECT(scenario_findings("range/out-of-bounds") == (faulty ? 2 : 0));
}

SCENARIO(two_arguments_in_one_loop, .rule = "arg/type-mismatch")
{
    cl_kernel kernel = make_kernel("kernel void k(float gain, float bias) {}");
    cl_int whole = 1;
    cl_float real = 1;
    for (cl_uint i = 0; i < 6; i++)
        BLAME(clSetKernelArg(kernel, i % 2, sizeof real, faulty ? (void *)&whole : &real));
    EXPECT(scenario_findings("arg/type-mismatch") == (faulty ? 2 : 0));
}

/* NOLINTNEXTLINE(misc-no-recursion): that is what is tested */
static void copy_on_the_way_back(cl_mem buffer, size_t offset, int depth)
{
    if (depth)
        copy_on_the_way_back(buffer, offset, depth - 1);
    BLAME(clEnqueueCopyBuffer(queue, buffer, buffer, 0, offset, BYTES / 4 + (size_t)depth, 0, NULL, NULL));
}

SCENARIO(a_deep_recursion_is_one_finding, .rule = "range/overlap", .driver = "plain")
{
    copy_on_the_way_back(make_buffer(0, BYTES), faulty ? 4 : BYTES / 2, 100);
    EXPECT(scenario_findings("range/overlap") == faulty);
}
