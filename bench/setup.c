/* Finds the device, and builds programs for it. */
#include "setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16 };

void fail(const char *what, cl_int status)
{
    fprintf(stderr, "%s failed with %d\n", what, status);
    exit(EXIT_FAILURE);
}

cl_device_id find_device(void)
{
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    check("clGetPlatformIDs", clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    for (size_t type = 0; type < sizeof types / sizeof *types; type++) {
        for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
            cl_device_id found = NULL;
            if (clGetDeviceIDs(platforms[i], types[type], 1, &found, NULL) == CL_SUCCESS)
                return found;
        }
    }
    fail("clGetDeviceIDs", CL_DEVICE_NOT_FOUND);
}

cl_program build_program(cl_context context, const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check("clBuildProgram", clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}
