/* The shadow memory of races, over many launches, queues and arguments. */
#include "harness/fixture.h"

#define RACE .rule = "kernel/race", .kernel = true

static const char source[] = "kernel void k(global const int *in, global int *out, int from, int to)\n"
                             "{ int i = get_global_id(0); out[i ^ to] = in[i ^ from] + i; }";

static cl_int launch(cl_command_queue on, cl_kernel kernel, cl_mem in, cl_mem out, cl_int from, cl_int to)
{
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clSetKernelArg(kernel, 2, sizeof from, &from);
    clSetKernelArg(kernel, 3, sizeof to, &to);
    return BLAME(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){16}, 0, NULL, NULL));
}

SCENARIO(one_buffer_in_two_parameters, RACE, .says = {"which another work-item"})
{
    cl_mem both = make_buffer(CL_MEM_READ_WRITE, BYTES);
    launch(queue, make_kernel(source), both, both, faulty, 0);
    clFinish(queue);
}

/* Each launch marks other cells for other work-items, and the tags come round twice. */
SCENARIO(marks_of_earlier_launches_are_void, .kernel = true)
{
    cl_kernel kernel = make_kernel(source);
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, BYTES), small = make_buffer(CL_MEM_READ_WRITE, BYTES);
    cl_mem large = make_buffer(CL_MEM_READ_WRITE, 64 * (size_t)BYTES);
    for (cl_int round = 0; round < 140; round++)
        launch(queue, kernel, in, round % 63 == 5 ? large : small, 0, round % COUNT);
    clFinish(queue);
}

SCENARIO(unordered_launches_have_cells_of_their_own, .kernel = true)
{
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel kernel = make_kernel(source);
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, BYTES), out[8];
    for (cl_int i = 0; i < 8; i++)
        launch(unordered, kernel, in, out[i] = make_buffer(CL_MEM_READ_WRITE, BYTES), 0, i);
    clFinish(unordered);
    for (cl_int i = 0; i < 8; i++) {
        cl_int first = -1;
        clEnqueueReadBuffer(queue, out[i], CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
        EXPECT(first == i);
    }
}
