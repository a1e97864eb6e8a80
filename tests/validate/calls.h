/* What the scenarios of handles, parameters, builds and extensions share. */
#pragma once

#include "harness/fixture.h"

#include <CL/cl_ext.h>

/* The faulty variant gets this error code, and the correct one none. */
#define EXPECT_ERROR(status, error) EXPECT((status) == (faulty ? (error) : CL_SUCCESS))

/* Declares the function of an extension under its own name, or skips the scenario if the driver lacks it. */
#define LOAD_EXTENSION(function)                  \
    typedef __typeof__(function) function##_type; \
    function##_type *(function) = (function##_type *)extension_address(#function)

static inline void *extension_address(const char *name)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address)
        scenario_skip("the driver lacks the extension");
    return address;
}

/* For a limit of any unsigned type, on a little-endian host. */
static inline cl_ulong device_limit(cl_device_info name)
{
    cl_ulong limit = 0;
    size_t size = 0;
    EXPECT(clGetDeviceInfo(device, name, 0, NULL, &size) == CL_SUCCESS && size <= sizeof limit);
    EXPECT(clGetDeviceInfo(device, name, size, &limit, NULL) == CL_SUCCESS);
    return limit;
}

/* Of the test driver. */
static inline cl_device_id second_device(void)
{
    cl_device_id devices[2] = {NULL};
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL) == CL_SUCCESS);
    return devices[1];
}

static inline cl_mem new_buffer(void)
{
    cl_int zeros[COUNT] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, zeros, NULL);
    EXPECT(buffer);
    return buffer;
}

static inline cl_program new_program(const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    EXPECT(program);
    return program;
}
