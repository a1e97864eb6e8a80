/* Work sizes and the limits of a launch. The test driver has those of a small GPU. */
#include "validate/calls.h"

#define NOTHING "kernel void nothing(void) {}"
#define FIXED "__attribute__((reqd_work_group_size(16, 1, 1))) kernel void fixed(void) {}"
#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define RUN(kernel, dimensions, global, local) \
    clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL)

SCENARIO(no_dimensions, .rule = "launch/dimensions", .says = {"0 dimensions", "1 to 3"})
{
    EXPECT_ERROR(BLAME(RUN(make_kernel(NOTHING), faulty ? 0 : 1, SIZES(64), NULL)), CL_INVALID_WORK_DIMENSION);
    clFinish(queue);
}

SCENARIO(count_for_dimensions, .rule = "launch/dimensions", .says = {"64 dimensions"}, .driver = "plain")
{
    EXPECT_ERROR(BLAME(RUN(make_kernel(NOTHING), faulty ? 64 : 1, SIZES(64), NULL)), CL_INVALID_WORK_DIMENSION);
}

SCENARIO(size_for_its_address, .rule = "param/wild-pointer", .says = {"global_work_size"})
{
    EXPECT_ERROR(BLAME(RUN(make_kernel(NOTHING), 1, faulty ? (size_t *)64 : SIZES(64), NULL)), CL_INVALID_VALUE);
    clFinish(queue);
}

SCENARIO(negative_size, .rule = "launch/global-size", .says = {"18446744073709551612"}, .driver = "plain")
{
    size_t global = (size_t)(faulty ? -4 : 4);
    BLAME(RUN(make_kernel(NOTHING), 1, &global, NULL));
}

SCENARIO(empty_on_old_platform, .rule = "launch/global-size", .says = {"64 x 0", "2.1"}, .driver = "version=1.2")
{
    BLAME(RUN(make_kernel(NOTHING), 2, SIZES(64, faulty ? 0 : 1), NULL));
}

SCENARIO(empty_on_new_platform, .driver = "plain")
{
    EXPECT(RUN(make_kernel(NOTHING), 1, SIZES(0), SIZES(64)) == CL_SUCCESS);
}

SCENARIO(offset_on_oldest_platform, .rule = "param/version", .says = {"global offset"}, .driver = "version=1.0")
{
    cl_kernel kernel = make_kernel(NOTHING);
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, faulty ? SIZES(1) : NULL, SIZES(64), NULL, 0, NULL, NULL));
}

SCENARIO(group_too_large, .rule = "launch/group-size", .says = {"128 x 128", "the device allows"})
{
    skip_on("rusticl", "the driver takes a group of any size");
    size_t side = faulty ? 128 : 8;
    EXPECT((BLAME(RUN(make_kernel(NOTHING), 2, SIZES(128, 128), SIZES(side, side))) != CL_SUCCESS) == faulty);
    clFinish(queue);
}

SCENARIO(group_too_deep, .rule = "launch/group-size", .says = {"128 in dimension 2", "allows 64"}, .driver = "plain")
{
    EXPECT(BLAME(RUN(make_kernel(NOTHING), 3, SIZES(1, 1, 128), SIZES(1, 1, faulty ? 128 : 64))) == CL_SUCCESS);
}

SCENARIO(empty_group, .rule = "launch/group-size", .says = {"8 x 0"}, .driver = "plain")
{
    BLAME(RUN(make_kernel(NOTHING), 2, SIZES(8, 8), SIZES(8, faulty ? 0 : 1)));
}

SCENARIO(empty_group_of_empty_launch, .rule = "launch/group-size", .driver = "plain")
{
    EXPECT_ERROR(BLAME(RUN(make_kernel(NOTHING), 1, SIZES(0), SIZES(faulty ? 0 : 1))), CL_INVALID_WORK_GROUP_SIZE);
}

SCENARIO(group_does_not_divide, .rule = "launch/uneven-groups", .says = {"1000", "64", "round it up to 1024"})
{
    cl_int status = BLAME(RUN(make_kernel(NOTHING), 1, SIZES(faulty ? 1000 : 1024), SIZES(64)));
    EXPECT_ERROR(status, CL_INVALID_WORK_GROUP_SIZE);
    clFinish(queue);
}

SCENARIO(uneven_groups_where_allowed, .rule = NULL)
{
    if (!device_limit(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT))
        scenario_skip("the device has no uneven work-groups");
    cl_kernel kernel = make_named_kernel(make_program(NOTHING, "-cl-std=CL3.0"), "nothing");
    EXPECT(RUN(kernel, 1, SIZES(1000), SIZES(64)) == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
}

SCENARIO(required_group_ignored, .rule = "launch/required-group", .says = {"32 x 1 x 1", "16 x 1 x 1"})
{
    cl_int status = BLAME(RUN(make_kernel(FIXED), 1, SIZES(64), SIZES(faulty ? 32 : 16)));
    EXPECT_ERROR(status, CL_INVALID_WORK_GROUP_SIZE);
    clFinish(queue);
}

SCENARIO(task_with_required_group, .rule = "launch/required-group", .says = {"1 x 1 x 1"}, .driver = "plain")
{
    EXPECT(BLAME(clEnqueueTask(queue, make_kernel(faulty ? FIXED : NOTHING), 0, NULL, NULL)) == CL_SUCCESS);
}

SCENARIO(local_arguments_together, .rule = "launch/local-memory", .says = {"32769 bytes", "has 32768"},
         .driver = "plain")
{
    cl_kernel kernel = make_kernel("kernel void two(local int *a, local int *b) {}");
    clSetKernelArg(kernel, 0, 16384, NULL);
    clSetKernelArg(kernel, 1, faulty ? 16385 : 16384, NULL);
    EXPECT(BLAME(LAUNCH(queue, kernel)) == CL_SUCCESS);
}

SCENARIO(local_variable_and_argument_together, .rule = "launch/local-memory", .dangerous = true)
{
    cl_kernel kernel = make_kernel("kernel void both(global int *out, local int *given) { local int own[4096];"
                                   "own[*out] = given[*out] = 1; barrier(CLK_LOCAL_MEM_FENCE); *out = own[out[1]]; }");
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    SET_ARGUMENT(kernel, 0, out);
    clSetKernelArg(kernel, 1, faulty ? device_limit(CL_DEVICE_LOCAL_MEM_SIZE) - BYTES : BYTES, NULL);
    BLAME(RUN(kernel, 1, SIZES(1), SIZES(1)));
    clFinish(queue);
}

SCENARIO(local_argument_over_limit, .rule = "launch/local-memory", .dangerous = true)
{
    cl_kernel kernel = make_kernel("kernel void one(local int *a) { a[0] = 1; }");
    clSetKernelArg(kernel, 0, faulty ? device_limit(CL_DEVICE_LOCAL_MEM_SIZE) + 4 : BYTES, NULL);
    BLAME(RUN(kernel, 1, SIZES(1), SIZES(1)));
    clFinish(queue);
}

SCENARIO(constant_buffer_over_limit, .rule = "launch/constant-memory", .says = {"'table'", "65540", "65536"},
         .driver = "plain")
{
    cl_kernel kernel = make_kernel("kernel void look_up(constant int *table) {}");
    cl_mem table = make_buffer(CL_MEM_READ_ONLY, faulty ? 65540 : 65536);
    SET_ARGUMENT(kernel, 0, table);
    EXPECT(BLAME(LAUNCH(queue, kernel)) == CL_SUCCESS);
}

SCENARIO(too_many_constant_buffers, .rule = "launch/constant-memory", .says = {"9 constant buffers", "is 8"},
         .driver = "plain")
{
    cl_kernel kernel = make_kernel("kernel void many(constant int *a, constant int *b, constant int *c, "
                                   "constant int *d, constant int *e, constant int *f, constant int *g, "
                                   "constant int *h, constant int *i) {}");
    for (cl_uint i = 0; i < 9; i++) {
        cl_mem table = i || faulty ? make_buffer(CL_MEM_READ_ONLY, BYTES) : NULL;
        SET_ARGUMENT(kernel, i, table);
    }
    EXPECT(BLAME(LAUNCH(queue, kernel)) == CL_SUCCESS);
}
