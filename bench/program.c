/* A whole small application, for the cost of reading kernels' source: it builds programs that all differ, and runs
 * each for a while.
 *
 *     program PROGRAMS FUNCTIONS LAUNCHES
 *
 * Each source has that many further functions, of about 120 bytes each. */
#include "setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512 };

static const char stencil[] = "#if defined USE_DOUBLE && defined cl_khr_fp64\n"
                              "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                              "typedef double real;\n"
                              "#else\n"
                              "typedef float real;\n"
                              "#endif\n"
                              "#define AT(x, y) ((y) * side + (x))\n"
                              "kernel void relax(global const real *in, global real *out, int side)\n"
                              "{\n"
                              "    int x = get_global_id(0), y = get_global_id(1);\n"
                              "    real sum = 0;\n"
                              "    if (x > 0 && y > 0 && x < side - 1 && y < side - 1)\n"
                              "        for (int dy = -1; dy <= 1; dy++)\n"
                              "            for (int dx = -1; dx <= 1; dx++)\n"
                              "                sum += in[AT(x + dx, y + dy)];\n"
                              "    out[AT(x, y)] = sum / 9 + SHIFT;\n"
                              "}\n";

static cl_program build(cl_context context, long number, long functions)
{
    char *source = NULL;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fprintf(text, "#define SHIFT %ld\n%s", number, stencil);
    for (long i = 0; i < functions; i++)
        fprintf(text,
                "real weigh_%06ld(global const real *samples, int at, real weight)\n"
                "{\n    return samples[at + %6ld] * weight + SHIFT;\n}\n",
                i, i);
    fclose(text);
    cl_program program = build_program(context, source, "");
    free(source);
    return program;
}

static void run(cl_command_queue queue, cl_program program, const cl_mem grids[2], long launches)
{
    cl_kernel kernel = clCreateKernel(program, "relax", NULL);
    check("clSetKernelArg", clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){SIDE}));
    for (long i = 0; i < launches; i++) {
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &grids[i % 2]);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &grids[1 - i % 2]);
        check("clEnqueueNDRangeKernel",
              clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0, NULL, NULL));
    }
    check("clFinish", clFinish(queue));
    clReleaseKernel(kernel);
}

int main(int count, char **words)
{
    static cl_float values[SIDE * SIDE];
    check("reading PROGRAMS FUNCTIONS LAUNCHES", count == 4 ? CL_SUCCESS : CL_INVALID_VALUE);
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem grids[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL)};
    for (long i = 0; i < strtol(words[1], NULL, 10); i++) {
        cl_program program = build(context, i, strtol(words[2], NULL, 10));
        run(queue, program, grids, strtol(words[3], NULL, 10));
        clReleaseProgram(program);
    }
    clReleaseMemObject(grids[0]);
    clReleaseMemObject(grids[1]);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
