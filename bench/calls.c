/* The workloads in C. With THROUGH_HELPERS, each OpenCL function has a single caller, as in a program with wrappers. */
#include "workload.h"

#ifdef THROUGH_HELPERS
#define HELPER __attribute__((noinline)) static
#else
#define HELPER __attribute__((always_inline)) static inline
#endif

HELPER void set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    check("clSetKernelArg", clSetKernelArg(kernel, index, size, value));
}

HELPER void enqueue_kernel(const struct lane *lane)
{
    check("clEnqueueNDRangeKernel",
          clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &lane->items, NULL, 0, NULL, NULL));
}

HELPER void enqueue_write(const struct lane *lane, const void *data, size_t size)
{
    check("clEnqueueWriteBuffer",
          clEnqueueWriteBuffer(lane->queue, lane->buffer, CL_FALSE, 0, size, data, 0, NULL, NULL));
}

HELPER void finish(const struct lane *lane)
{
    check("clFinish", clFinish(lane->queue));
}

HELPER cl_mem new_buffer(const struct lane *lane)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(lane->context, CL_MEM_READ_WRITE, BUFFER_SIZE, NULL, &status);
    check("clCreateBuffer", status);
    return buffer;
}

HELPER void release_buffer(cl_mem buffer)
{
    check("clReleaseMemObject", clReleaseMemObject(buffer));
}

/* The values stay in the caller's frame, and in slots of their own, so that the layer can tell their types. */
__attribute__((always_inline)) static inline void set_all(const struct lane *lane, const cl_float *right,
                                                          const cl_int *wrong)
{
    const void *value = lane->faulty ? (const void *)wrong : right;
    set_argument(lane->kernel, 0, sizeof(cl_mem), &lane->buffer);
    set_argument(lane->kernel, 1, sizeof(cl_float), value);
    set_argument(lane->kernel, 2, sizeof(cl_float), value);
}

void set_arguments(const struct lane *lane, long count)
{
    cl_float right = 1;
    cl_int wrong = INT_FOR_FLOAT;
    for (long i = 0; i < count; i++)
        set_all(lane, &right, &wrong);
}

void launch(const struct lane *lane, long count)
{
    cl_float right = 1;
    cl_int wrong = INT_FOR_FLOAT;
    for (long i = 1; i <= count; i++) {
        set_all(lane, &right, &wrong);
        enqueue_kernel(lane);
        if (i % FINISH_EVERY == 0 || i == count)
            finish(lane);
    }
}

void launch_and_finish(const struct lane *lane, long count)
{
    for (long i = 0; i < count; i++) {
        enqueue_kernel(lane);
        finish(lane);
    }
}

void write_buffer(const struct lane *lane, long count)
{
    cl_float data[WRITE_SIZE / sizeof(cl_float)] = {0};
    for (long i = 1; i <= count; i++) {
        enqueue_write(lane, data, sizeof data);
        if (i % FINISH_EVERY == 0 || i == count)
            finish(lane);
    }
}

void create_buffer(const struct lane *lane, long count)
{
    for (long i = 0; i < count; i++)
        release_buffer(new_buffer(lane));
}
