/* Code and data that the linker rearranges. Only the marked lines are wrong. */
#include <CL/cl.h>

#ifndef LINKAGE
#define LINKAGE
#endif

LINKAGE __attribute__((noinline)) cl_int clear_float(cl_kernel kernel, cl_uint index)
{
    float value = 0;
    return clSetKernelArg(kernel, index, sizeof value, &value);
}

LINKAGE __attribute__((noinline)) cl_int clear_int(cl_kernel kernel, cl_uint index)
{
    int value = 0;
    return clSetKernelArg(kernel, index, sizeof value, &value);
}

__attribute__((section("table"), used)) static int first = 1, second = 2, third = 3;
extern char table_start[] __asm__("__start_table"), table_end[] __asm__("__stop_table");

/* As a linker script would leave them: labels around variables in an ordinary section. */
extern char pair_start[], pair_end[];
__asm__(".pushsection .data\n"
        "pair_start:\n"
        ".type left, %object; .size left, 4; left: .long 1\n"
        ".type right, %object; .size right, 4; right: .long 2\n"
        "pair_end: .fill 64\n"
        ".popsection");

static int ordinary[2] = {1, 2};

int main(int argc, char **argv)
{
    (void)argv;
    static const char *source = "kernel void take(float real, int whole) {}";
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "take", NULL);
    clear_float(kernel, (cl_uint)argc - 1);
    clear_int(kernel, (cl_uint)argc);
    int wrong = 2;
    clSetKernelArg(kernel, 0, sizeof wrong, &wrong); /* local */

    size_t size = (size_t)(table_end - table_start);
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, table_start, NULL));
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size - 4, table_start + 4, NULL));
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, (size_t)(pair_end - pair_start), pair_start, NULL));
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size + 4, table_start, NULL)); /* section */
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 12, ordinary, NULL));          /* static */

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
    return 0;
}
