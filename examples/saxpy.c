/* y = a * x + y, with two everyday mistakes. Run it as `focal run -- saxpy` to have them pointed out. */
#include <CL/cl.h>
#include <stdio.h>

enum { COUNT = 1024 };

static const char *source = "kernel void saxpy(float a, global const float *x, global float *y)\n"
                            "{\n"
                            "    size_t i = get_global_id(0);\n"
                            "    y[i] = a * x[i] + y[i];\n"
                            "}\n";

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        fputs("saxpy: there is no OpenCL device\n", stderr);
        return 2;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);

    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = 1;
    cl_mem x = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem y = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem backup = clCreateBuffer(context, CL_MEM_READ_WRITE, COUNT, NULL, NULL); /* elements, not bytes */
    clEnqueueCopyBuffer(queue, y, backup, 0, 0, sizeof values, 0, NULL, NULL);

    int factor = 2; /* the kernel takes a float */
    clSetKernelArg(kernel, 0, sizeof factor, &factor);
    clSetKernelArg(kernel, 1, sizeof x, &x);
    clSetKernelArg(kernel, 2, sizeof y, &y);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    printf("2 * 1 + 1 = %g\n", values[0]);

    clReleaseMemObject(backup);
    clReleaseMemObject(y);
    clReleaseMemObject(x);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return values[0] != 3;
}
