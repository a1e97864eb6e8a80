/* An OpenCL program whose argument says what it does wrong: "error", "warning", an unknown "extension" or nothing. */
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 3;
    if (strcmp(fault, "extension") == 0)
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferFAKE");
    char data[64] = "";
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, strcmp(fault, "error") == 0 ? 8 : 32, 32, 0, NULL, NULL);
    clFinish(queue);
    for (int i = 0; strcmp(fault, "warning") == 0 && i < 100; i++)
        clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof data, NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    /* Any further arguments are a command to start, now that the loader has read its variables. */
    return argc > 2 && system(argv[2]) != 0; /* NOLINT(cert-env33-c): the tests give the command */
}
