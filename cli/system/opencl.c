/* Opens the loader at run time, and lists its platforms and devices. */
#include "system/opencl.h"

#include "base/allocate.h"
#include "message.h"
#include "system/isolate.h"
#include "system/loader.h"

#include <dlfcn.h>
#include <string.h>

#define ENTRY(name) #name, offsetof(cl_icd_dispatch, name)

/* What the command calls, itself or through the layer's code for signatures. */
static const struct {
    const char *name;
    size_t offset;
} entries[] = {
    {ENTRY(clGetPlatformIDs)},
    {ENTRY(clGetPlatformInfo)},
    {ENTRY(clGetDeviceIDs)},
    {ENTRY(clGetDeviceInfo)},
    {ENTRY(clCreateContext)},
    {ENTRY(clGetContextInfo)},
    {ENTRY(clReleaseContext)},
    {ENTRY(clCreateCommandQueue)},
    {ENTRY(clReleaseCommandQueue)},
    {ENTRY(clGetSupportedImageFormats)},
    {ENTRY(clCreateBuffer)},
    {ENTRY(clReleaseMemObject)},
    {ENTRY(clEnqueueCopyBuffer)},
    {ENTRY(clFinish)},
    {ENTRY(clCreateProgramWithSource)},
    {ENTRY(clBuildProgram)},
    {ENTRY(clGetProgramBuildInfo)},
    {ENTRY(clReleaseProgram)},
    {ENTRY(clCreateKernel)},
    {ENTRY(clCreateKernelsInProgram)},
    {ENTRY(clGetKernelInfo)},
    {ENTRY(clGetKernelArgInfo)},
    {ENTRY(clGetKernelWorkGroupInfo)},
    {ENTRY(clReleaseKernel)},
};

json_t *opencl_open(bool keep_layers)
{
    if (!keep_layers)
        unsetenv("OPENCL_LAYERS");
    void *loader = dlopen(LOADER_SONAME, RTLD_NOW);
    if (!loader)
        return problem_object("there is no OpenCL loader (%s); " INSTALL_LOADER_HINT, dlerror());
    for (size_t i = 0; i < LENGTH(entries); i++) {
        void *function = dlsym(loader, entries[i].name);
        if (!function)
            return problem_object("the OpenCL loader lacks %s; " INSTALL_LOADER_HINT, entries[i].name);
        memcpy((char *)&driver + entries[i].offset, (void *)&function, sizeof function);
    }
    return NULL;
}

cl_platform_id *opencl_platforms(cl_uint *count)
{
    if (driver.clGetPlatformIDs(0, NULL, count) != CL_SUCCESS)
        *count = 0;
    cl_platform_id *platforms = (cl_platform_id *)checked(allocate(*count, sizeof(cl_platform_id)));
    if (*count && driver.clGetPlatformIDs(*count, platforms, NULL) != CL_SUCCESS)
        *count = 0;
    return platforms;
}

cl_device_id *opencl_devices(cl_platform_id platform, cl_uint *count, cl_int *status)
{
    *count = 0;
    *status = driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, count);
    cl_device_id *devices = (cl_device_id *)checked(allocate(*count, sizeof(cl_device_id)));
    if (*status == CL_SUCCESS && *count)
        *status = driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, *count, devices, NULL);
    if (*status != CL_SUCCESS)
        *count = 0;
    return devices;
}

cl_device_id opencl_device(unsigned number)
{
    cl_uint platform_count;
    cl_platform_id *platforms = opencl_platforms(&platform_count);
    cl_device_id device = NULL;
    for (cl_uint i = 0; !device && i < platform_count; i++) {
        cl_uint count;
        cl_device_id *devices = opencl_devices(platforms[i], &count, &(cl_int){0});
        if (number < count)
            device = devices[number];
        number -= count;
        free((void *)devices);
    }
    free((void *)platforms);
    return device;
}
