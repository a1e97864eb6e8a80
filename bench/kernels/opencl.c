/* device.h for OpenCL. */
#include "../setup.h"
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

static cl_command_queue queue;
static cl_program program;
static cl_mem buffers[3];
static cl_int side;

static size_t buffer_bytes(void)
{
    return (size_t)side * (size_t)side * sizeof(cl_int);
}

void device_open(const char *path, int given_side, const int *out, const float *in, const int *index)
{
    char *source = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&source, &capacity, '\0', file) < 0)
        fail(path, CL_INVALID_VALUE);
    fclose(file);

    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = build_program(context, source, "");
    free(source);
    side = given_side;
    buffers[0] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_bytes(), (void *)out, NULL);
    buffers[1] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_bytes(), (void *)in, NULL);
    buffers[2] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_bytes(), (void *)index, NULL);
}

static cl_kernel create_kernel(const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    for (cl_uint i = 0; i < 3; i++)
        check("clSetKernelArg", clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    check("clSetKernelArg", clSetKernelArg(kernel, 3, sizeof side, &side));
    return kernel;
}

void device_run(size_t kernel)
{
#define NO_HANDLE(name) NULL,
    static cl_kernel handles[] = {FOR_EACH_KERNEL(NO_HANDLE)};
    if (!handles[kernel])
        handles[kernel] = create_kernel(kernel_names[kernel]);
    size_t global = (size_t)side * (size_t)side, local = GROUP_SIZE;
    check("clEnqueueNDRangeKernel",
          clEnqueueNDRangeKernel(queue, handles[kernel], 1, NULL, &global, &local, 0, NULL, NULL));
    check("clFinish", clFinish(queue));
}

void device_read(int *out)
{
    check("clEnqueueReadBuffer",
          clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, buffer_bytes(), out, 0, NULL, NULL));
}
