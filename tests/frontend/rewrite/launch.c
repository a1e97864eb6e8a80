/* launch FILE.cl OPTIONS BUG: runs the file's kernel `test` in one work-item, and prints all that it may have written.
 *
 *     kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
 *                      global int *none, int bug)
 *
 * They have 128, 16, 64, 16 and 8 elements, and `none` is null. Images may follow, of 4 in each dimension. */
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFERS = 4, FIRST_IMAGE = 7, MOST_IMAGES = 8, SIDE = 4, UNSUPPORTED = 77 };

static const size_t lengths[BUFFERS] = {128, 16, 64, 16};
static cl_int numbers[SIDE * SIDE * SIDE * 4];
static cl_int status;

static void check(cl_int code, const char *what)
{
    if (code)
        errx(2, "%s: error %d", what, code);
}

static cl_program build(cl_context context, cl_device_id device, const char *path, const char *options)
{
    static char source[1 << 20], log[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file || !fread(source, 1, sizeof source - 1, file))
        err(2, "%s", path);
    fclose(file);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, &status);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL)) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        errx(UNSUPPORTED, "%s", log);
    }
    return program;
}

static cl_mem make_image(cl_context context, cl_kernel kernel, cl_uint index)
{
    char type[32];
    check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL), "argument");
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    if (strstr(type, "1d")) {
        shape = (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = SIDE};
    } else if (strstr(type, "3d")) {
        shape.image_type = CL_MEM_OBJECT_IMAGE3D;
        shape.image_depth = SIDE;
    } else if (strstr(type, "array")) {
        shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
        shape.image_array_size = SIDE;
    }
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, numbers, &status);
}

static void print(cl_command_queue queue, cl_mem buffer, size_t length)
{
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, length * sizeof *numbers, numbers, 0, NULL, NULL), "read");
    for (size_t i = 0; i < length; i++)
        printf("%d%c", numbers[i], i + 1 < length ? ' ' : '\n');
}

static void run(cl_context context, cl_command_queue queue, cl_kernel kernel, cl_int bug)
{
    cl_mem memory[BUFFERS + MOST_IMAGES];
    cl_uint count = 0, parameters = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        numbers[i] = (cl_int)i;
    for (; count < BUFFERS; count++) {
        memory[count] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, lengths[count] * sizeof *numbers, numbers, NULL);
        check(clSetKernelArg(kernel, count, sizeof(cl_mem), &memory[count]), "buffer");
    }
    check(clSetKernelArg(kernel, 4, 8 * sizeof(cl_int), NULL), "given");
    check(clSetKernelArg(kernel, 5, sizeof(cl_mem), NULL), "none");
    check(clSetKernelArg(kernel, 6, sizeof bug, &bug), "bug");
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
    for (cl_uint i = FIRST_IMAGE; i < parameters && count < BUFFERS + MOST_IMAGES; i++, count++) {
        memory[count] = make_image(context, kernel, i);
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[count]), "image");
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, 0, NULL, NULL), "launch");
    for (cl_uint i = 0; i < BUFFERS; i++)
        print(queue, memory[i], lengths[i]);
    while (count)
        clReleaseMemObject(memory[--count]);
}

int main(int count, char **arguments)
{
    if (count != 4)
        errx(2, "usage: launch FILE.cl OPTIONS BUG");
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build(context, device, arguments[1], arguments[2]);
    cl_kernel kernel = clCreateKernel(program, "test", &status);
    check(status, "kernel");
    run(context, queue, kernel, *arguments[3] == '1');
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
