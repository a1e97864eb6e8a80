/* Opens the loader, uses it and closes it, three times over. Each time it copies a buffer onto itself, and leaves a
 * command in flight. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define CL(function) ((__typeof__(&(function)))dlsym(loader, #function))

static int use(void *loader)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int data[4] = {1, 2, 3, 4}, read = 0;
    CL(clGetPlatformIDs)(1, &platform, NULL);
    CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_mem buffer = CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    CL(clEnqueueCopyBuffer)(queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL);
    CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 3 * sizeof read, sizeof read, &read, 0, NULL, NULL);
    CL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, NULL);
    CL(clReleaseMemObject)(buffer);
    if (getenv("RELEASE_ALL")) {
        CL(clFinish)(queue);
        CL(clReleaseCommandQueue)(queue);
        CL(clReleaseContext)(context);
    }
    return read;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
        if (!loader)
            return EXIT_FAILURE;
        printf("%d\n", use(loader));
        dlclose(loader);
    }
    return EXIT_SUCCESS;
}
