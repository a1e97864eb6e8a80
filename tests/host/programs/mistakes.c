/* Built in many ways by test_programs.py, as a program or as a plugin. */
#include <CL/cl.h>
#include <stdlib.h>

#ifndef FACTOR
#define FACTOR int
#endif

__attribute__((noinline)) void set_nothing(cl_kernel kernel)
{
    clSetKernelArg(kernel, 7, 4, NULL); /* index */
}

int run(void)
{
    static const char *source = "kernel void scale(float factor) {}";
    static cl_int table[4];
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);

    FACTOR factor = 2;
    cl_int status = clSetKernelArg(kernel, 0, 4, &factor); /* local */
    clSetKernelArg(kernel, 0, 4, &table[1]);               /* static */
    set_nothing(kernel);
#ifdef HEAP
    void *block = calloc(1, 16);
    clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 64, block, NULL); /* heap */
    free(block);
    clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, block, NULL); /* freed */
#endif
#ifdef LEAK
    clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL); /* leak */
#endif

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
    return status;
}

int main(void)
{
    return run();
}
