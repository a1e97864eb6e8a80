/* A rule that is turned off hides no other finding of its call, and brings none of its own cause to light. */
#include "harness/fixture.h"

/* Nothing orders what follows after this fill, unless `is_ordered`. */
static cl_mem filled_in_another_queue(bool is_ordered)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    clEnqueueFillBuffer(other, buffer, &(cl_int){1}, sizeof(cl_int), 0, BYTES, 0, NULL, NULL);
    if (is_ordered)
        clFinish(other);
    return buffer;
}

SCENARIO(race_behind_a_host_overflow, .rule = "sync/race", .options = "disable=host", .dangerous = true)
{
    static cl_int values[COUNT - 1];
    cl_mem buffer = filled_in_another_queue(!faulty);
    BLAME(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, faulty ? BYTES : sizeof values, values, 0, NULL, NULL));
}

SCENARIO(race_behind_a_mapping, .rule = "sync/race", .options = "disable=map", .leaks = true)
{
    cl_mem source = make_buffer(CL_MEM_READ_WRITE, BYTES);
    clEnqueueMapBuffer(queue, source, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
    cl_mem buffer = filled_in_another_queue(!faulty);
    BLAME(clEnqueueCopyBuffer(queue, source, buffer, 0, 0, BYTES, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(uneven_groups_behind_an_unset_argument, .rule = "launch/uneven-groups", .options = "disable=arg")
{
    cl_kernel kernel = make_kernel("kernel void k(int n) {}");
    size_t global = faulty ? 10 : 8, local = 4;
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

SCENARIO(the_refusal_of_a_hidden_mistake_is_no_driver_error, .options = "disable=range")
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    EXPECT(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, BYTES / 2, 0, NULL, NULL) == CL_MEM_COPY_OVERLAP);
}
