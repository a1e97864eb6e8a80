/* A correct program cannot tell that twins run, and a kernel that has none runs as at level full. */
#include "instrument/twin/kernels.h"

#include <stdio.h>
#include <unistd.h>

SCENARIO(every_kind_of_argument_arrives, AT_LEVEL_KERNEL)
{
    struct {
        cl_int values[64];
        cl_char last;
    } large = {.values[63] = 300, .last = 4};
    cl_char small = 1;
    cl_float4 vector = {.s[3] = 20};
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES), constants = make_buffer(CL_MEM_READ_ONLY, BYTES);
    cl_kernel kernel = make_test_kernel("mixed");
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, small) && !SET_ARGUMENT(kernel, 2, vector));
    EXPECT(!SET_ARGUMENT(kernel, 3, large) && !clSetKernelArg(kernel, 4, sizeof(cl_mem), NULL));
    EXPECT(!SET_ARGUMENT(kernel, 5, constants));
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    EXPECT(first_int(out) == 326);
    large.last = 5;
    EXPECT(!SET_ARGUMENT(kernel, 3, large));
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    EXPECT(first_int(out) == 327);
    expect_twins();
}

SCENARIO(printed_once, AT_LEVEL_KERNEL)
{
    cl_kernel kernel = make_test_kernel("greet");
    cl_int number = 5;
    SET_ARGUMENT(kernel, 0, number);
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clFinish(queue);
    fflush(stdout);
    EXPECT(scenario_prints("hello 5") == 1);
    expect_twins();
}

static cl_uint context_references(void)
{
    cl_uint count = 0;
    EXPECT(!clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

SCENARIO(queries_tell_of_the_original, AT_LEVEL_KERNEL)
{
    cl_kernel kernel = make_shift_kernel(0);
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_uint references = context_references(), arguments = 0;
    cl_event done;
    cl_command_type type = 0;
    cl_ulong end = 0;
    clEnqueueNDRangeKernel(timed, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, &done);
    clFinish(timed);
    EXPECT(!clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL) && type == CL_COMMAND_NDRANGE_KERNEL);
    EXPECT(!clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) && end);
    EXPECT(!clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL) && arguments == 3);
    clReleaseEvent(done);
    EXPECT(context_references() == references);
}

SCENARIO(program_built_again, AT_LEVEL_KERNEL)
{
    cl_program program = make_program("kernel void put(global int *out) { *out = VALUE; }", "-DVALUE=1");
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (cl_int value = 1; value <= 2; value++) {
        EXPECT(value == 1 || !clBuildProgram(program, 1, &device, "-DVALUE=2", NULL, NULL));
        cl_kernel kernel = clCreateKernel(program, "put", NULL);
        SET_ARGUMENT(kernel, 0, out);
        clEnqueueTask(queue, kernel, 0, NULL, NULL);
        EXPECT(first_int(out) == value);
        clReleaseKernel(kernel);
        usleep(20000); /* the driver lets go of a kernel a moment after its launch */
    }
    expect_twins();
}

SCENARIO(invalid_launch_gets_the_drivers_answer, AT_LEVEL_KERNEL, .options = "disable=arg/unset,launch,driver/message")
{
    EXPECT(LAUNCH(queue, make_test_kernel("shift")) == CL_INVALID_KERNEL_ARGS);
    const size_t count = COUNT, huge = 1 << 20;
    EXPECT(clEnqueueNDRangeKernel(queue, make_shift_kernel(0), 1, NULL, &count, &huge, 0, NULL, NULL) < 0);
    expect_twins();
}

/* Its footprint is not known, so only the guard zones can tell. */
static void overrun(bool faulty)
{
    cl_kernel kernel = make_kernel("kernel void poke(global int *out, volatile int at) { out[at] = 1; }");
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    cl_int at = faulty ? COUNT : 0;
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, at));
    BLAME(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(skipped_kernel_keeps_its_guards, .rule = "memory/overflow", .kernel = true, .options = "skip_kernels=x,p*")
{
    overrun(faulty);
    EXPECT(!faulty || scenario_unchecked("skip_kernels says so") == 1);
}

SCENARIO(kernel_that_is_not_chosen, .rule = "memory/overflow", .kernel = true, .options = "kernels=other")
{
    overrun(faulty);
}

SCENARIO(kernel_that_is_chosen, OUT_OF_BOUNDS, .options = "kernels=other,poke")
{
    overrun(faulty);
}

SCENARIO(guards_stay_around_a_twin_without_bounds, .rule = "memory/overflow", .kernel = true,
         .options = "disable=kernel/out-of-bounds")
{
    overrun(faulty);
    expect_twins();
}

SCENARIO(program_from_an_intermediate_language, .options = "level=kernel", .driver = "plain")
{
    static const char code[] = "kernel void store(global int *out) { *out = 1; }";
    cl_program program = clCreateProgramWithIL(context, code, sizeof code, NULL);
    EXPECT(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_named_kernel(program, "store");
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !LAUNCH(queue, kernel) && !clFinish(queue));
    EXPECT(scenario_unchecked("the inside of kernels") == 1 && scenario_unchecked("from an intermediate language"));
    clReleaseProgram(program);
}
