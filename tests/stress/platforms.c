/* Two platforms in one process, and all devices of each in one context. test_loaders.py provides them. */
#include "harness/fixture.h"
#include "random.h"
#include "valid.h"

#include <CL/cl_ext.h>

enum { MAX_COUNT = 8 };

static cl_platform_id platforms[MAX_COUNT];
static cl_context contexts[MAX_COUNT];
static cl_uint platform_count;

static void open_contexts(void)
{
    OK(clGetPlatformIDs(MAX_COUNT, platforms, &platform_count));
    EXPECT(platform_count >= 2 && platform_count <= MAX_COUNT);
    for (cl_uint i = 0; i < platform_count; i++) {
        cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[i], 0};
        EXPECT(contexts[i] = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL));
    }
}

static void close_contexts(void)
{
    for (cl_uint i = 0; i < platform_count; i++)
        OK(clReleaseContext(contexts[i]));
}

SCENARIO(random_programs_on_each, POLLS)
{
    open_contexts();
    for (cl_uint i = 0; i < platform_count; i++)
        valid_run(contexts[i], setting("STRESS_SEED", 1), 100 * setting("STRESS_ROUNDS", 1));
    close_contexts();
}

/* The layer hands out one wrapper for all platforms, and each call must reach the right driver. */
SCENARIO(extension_of_each)
{
    open_contexts();
    clHostMemAllocINTEL_fn allocate[MAX_COUNT] = {NULL};
    clMemFreeINTEL_fn release[MAX_COUNT] = {NULL};
    for (cl_uint i = 0; i < platform_count; i++) {
        allocate[i] = clGetExtensionFunctionAddressForPlatform(platforms[i], "clHostMemAllocINTEL");
        release[i] = clGetExtensionFunctionAddressForPlatform(platforms[i], "clMemFreeINTEL");
    }
    unsigned served = 0;
    for (cl_uint i = 0; i < platform_count; i++) {
        void *memory = allocate[i] && release[i] ? allocate[i](contexts[i], NULL, BYTES, 0, NULL) : NULL;
        served += memory && release[i](contexts[i], memory) == CL_SUCCESS;
    }
    EXPECT(served >= 2);
    close_contexts();
}

SCENARIO(buffer_of_other_platform, .rule = "handle/wrong-context")
{
    open_contexts();
    cl_mem buffer = clCreateBuffer(faulty ? contexts[1] : context, 0, BYTES, NULL, NULL);
    cl_int status = BLAME(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, (char[BYTES]){0}, 0, NULL, NULL));
    EXPECT(status == (faulty ? CL_INVALID_CONTEXT : CL_SUCCESS));
    OK(clReleaseMemObject(buffer));
    close_contexts();
}
