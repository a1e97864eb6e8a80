/* Makes random calls with bad handles and extreme sizes, and must survive them. It needs the layer, which keeps dead
 * handles from the driver, and the test driver with its switch `impatient`. */
#include "wild.h"

#include "harness/scenario.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A round takes milliseconds, and sync=1 gives up a wait after 10 s. */
enum { CALLS = 400, SECONDS_PER_ROUND = 9 };

static const char source[] =
    "typedef float real;\n"
    "kernel void copy(global const int *in, global int *out) {}\n"
    "kernel void mixed(constant float *in, real scale, local int *scratch) {}\n"
    "kernel void paint(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {}\n"
    "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fail(global int *out) {}\n";

#define PLATFORM any_handle(PLATFORMS)
#define DEVICE any_handle(DEVICES)
#define CONTEXT any_handle(CONTEXTS)
#define QUEUE any_handle(QUEUES)
#define BUFFER any_handle(BUFFERS)
#define IMAGE any_handle(IMAGES)
#define MEMORY (one_in(3) ? IMAGE : BUFFER)
#define PROGRAM any_handle(PROGRAMS)
#define KERNEL any_handle(KERNELS)
#define EVENT any_handle(one_in(8) ? USER_EVENTS : EVENTS)
#define POINTER ((void *)((uintptr_t)any_handle(SHARED) + OFFSET))

#define OR_NONE(pointer) (one_in(2) ? NULL : (pointer))
#define THREE(type, value) ARRAY(type, value, value, value)
#define HANDLES(pool) THREE(void *, any_handle(pool))
#define STRING(...) MAYBE(ONE_OF(const char *, __VA_ARGS__))
#define OUT MAYBE(fenced(NULL, 256))
#define HOST MAYBE(host_memory())
#define DATA (misbehaves() ? garbage() : NULL)

#define ZERO near(0)
#define FLAG SOME(cl_bool, CL_FALSE, CL_TRUE)
#define BLOCKING SOME(cl_bool, CL_FALSE, CL_FALSE, CL_TRUE)
#define INDEX SOME(cl_uint, 0, 1, 2)
#define SIZE SOME(size_t, 16, 64, 256)
#define OFFSET SOME(size_t, 0, 0, 128)
#define CAPACITY SOME(size_t, 256, 1024, 4096)
#define ALIGNMENT SOME(cl_uint, 0, 16, 128)
#define SIDE SOME(size_t, 4, 8)
#define ORIGIN ARRAY(size_t, SOME(size_t, 0, 1), SOME(size_t, 0, 0, 1), ZERO)
#define REGION ARRAY(size_t, SOME(size_t, 1, 2), SOME(size_t, 1, 2), SOME(size_t, 1, 1, 1, 2))
#define PITCHES SOME(size_t, 0, 64), SOME(size_t, 0, 0, 0, 256)

#define DEVICE_TYPE SOME(cl_device_type, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU)
#define IMAGE_TYPE SOME(cl_uint, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D + (cl_uint)below(6))
#define FORMAT ARRAY(cl_uint, SOME(cl_uint, CL_RGBA, CL_RGBA, CL_R), SOME(cl_uint, CL_FLOAT, CL_FLOAT, CL_UNORM_INT8))
#define ACCESS SOME(cl_mem_flags, 0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY)
#define PLACEMENT (is_on ? ONE_OF(cl_mem_flags, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR) : 0)
#define MEMORY_FLAGS (ACCESS | PLACEMENT | (one_in(8) ? (cl_mem_flags)CL_MEM_HOST_WRITE_ONLY << below(3) : 0))
#define INITIAL (is_on != misbehaves() ? host_memory() : NULL)
#define MAP_FLAGS SOME(cl_map_flags, CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION)
#define MIGRATION SOME(cl_ulong, 0, CL_MIGRATE_MEM_OBJECT_HOST, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)

#define PROPERTIES(key, value) ARRAY(cl_properties, near(key), near(value), 0)
#define NO_PROPERTIES (misbehaves() ? PROPERTIES(1, 1) : NULL)

#define CONTEXT_PROPERTIES ARRAY(uintptr_t, near(CL_CONTEXT_PLATFORM), (uintptr_t)PLATFORM, 0)
#define SOURCE STRING(source, source, "#error", "")
#define LENGTH_OF_SOURCE near(sizeof source - 1)
#define OPTIONS STRING("", "-DA=1 -cl-kernel-arg-info", "-cl-std=CL2.0 -I \"", "-create-library")

/* `is_on` keeps the arguments of one call in agreement. */
#define OPTIONAL_LIST(list) is_on != misbehaves() ? any_count() : 0, is_on ? (list) : NULL
#define SOME_DEVICES OPTIONAL_LIST(HANDLES(DEVICES))
#define EVENT_LIST THREE(void *, EVENT)
#define NEW_EVENT OR_NONE(&new_event)
#define WAITS OPTIONAL_LIST(EVENT_LIST), NEW_EVENT

static bool is_on;
static cl_event new_event;
static cl_mem last_mapped;
static cl_platform_id platform;

/* From the loader if it has the function, and otherwise from the driver. */
static void *find(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    EXPECT(function || (function = clGetExtensionFunctionAddressForPlatform(platform, name)));
    return function;
}

#define FUNCTION(name) ((__typeof__(&(name)))find(#name))

/* No header declares these. */
cl_mem clCreateBufferNV(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
cl_int clSetKernelArgDevicePointerEXT(cl_kernel, cl_uint, cl_ulong);

static cl_image_desc *any_shape(void)
{
    cl_image_desc shape = {IMAGE_TYPE, SIDE, SIDE, SIDE, SIDE, ZERO, ZERO, (cl_uint)ZERO, (cl_uint)ZERO, {NULL}};
    shape.buffer = one_in(4) ? MEMORY : NULL;
    return MAYBE(fenced(&shape, sizeof shape));
}

/* The driver takes what is no shared memory for host memory, and would write to it. */
static void *usable_pointer(void)
{
    void *pointer = POINTER, *base = NULL;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    FUNCTION(clGetMemAllocInfoINTEL)(context, pointer, CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof base, &base, NULL);
    clReleaseContext(context);
    return base && one_in(2) ? pointer : HOST;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

static void on_message(const char *message, const void *details, size_t size, void *data)
{
}
static void on_context(cl_context context, void *data)
{
}
static void on_memory(cl_mem memory, void *data)
{
}
static void on_program(cl_program program, void *data)
{
}
static void run_natively(void *arguments)
{
}

static void on_event(cl_event event, cl_int status, void *data)
{
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
}

static void free_shared(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
{
    for (cl_uint i = 0; i < count; i++)
        keep(SHARED, pointers[i]);
}

#define JOIN(a, b) a##b
#define NAME_AT(line) JOIN(call_, line)

#define CALL(function, ...) STEP(FUNCTION(function)(__VA_ARGS__))
#define KEEP(pool, function, ...) STEP(keep(pool, FUNCTION(function)(__VA_ARGS__)))
#define MAKE(pool, function, ...) KEEP(pool, function, __VA_ARGS__, OUT)
#define ENQUEUE(function, ...) CALL(function, QUEUE, __VA_ARGS__, WAITS)
#define LIST(pool, function, ...)                                                               \
    STEP(void **made = fenced(NULL, MAX_RESULTS * sizeof *made);                                \
         FUNCTION(function)(__VA_ARGS__, SOME(cl_uint, MAX_RESULTS), MAYBE((void *)made), OUT); \
         for (size_t i = 0; i < MAX_RESULTS; i++) keep(pool, made[i]))
#define ASK(function, first, ...)                                                             \
    STEP(size_t size = SOME(size_t, 4, 8, 1024);                                              \
         FUNCTION(function)(__VA_ARGS__, SOME(cl_uint, (cl_uint)((first) + below(12))), size, \
                            MAYBE(fenced(NULL, size < 4096 ? size : 4096)), OUT))
#define COUNT(pool, retain, release)                                                                        \
    STEP(void *handle = is_on ? any_handle(pool) : NULL; if (!is_on) FUNCTION(release)(spare_handle(pool)); \
         else if (FUNCTION(retain)(handle) == CL_SUCCESS) keep(pool, handle))

#define STEP(...)                       \
    static void NAME_AT(__LINE__)(void) \
    {                                   \
        __VA_ARGS__;                    \
    }
#include "wild_calls.def"
#undef STEP

static void (*const calls[])(void) = {
#define STEP(...) NAME_AT(__LINE__),
#include "wild_calls.def"
};

static void set_arguments(cl_kernel kernel)
{
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        void *values[] = {BUFFER, IMAGE, any_handle(SAMPLERS)};
        char name[16] = "";
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL);
        void *value = &values[strstr(name, "image") ? 1 : strstr(name, "sampler") ? 2 : 0];
        if (clSetKernelArg(kernel, i, strcmp(name, "real") == 0 ? sizeof(float) : sizeof(void *), value) != CL_SUCCESS)
            clSetKernelArg(kernel, i, sizeof(int), NULL);
    }
}

static void fill_pools(void)
{
    cl_device_id devices[2];
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL) == CL_SUCCESS);
    keep(PLATFORMS, platform);
    keep(DEVICES, devices[0]);
    keep(DEVICES, devices[1]);
    keep(CONTEXTS, clCreateContext(NULL, ONE_OF(cl_uint, 1, 2), devices, on_message, NULL, NULL));
    keep(SAMPLERS, clCreateSampler(CONTEXT, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    keep(USER_EVENTS, clCreateUserEvent(CONTEXT, NULL));
    keep(SEMAPHORES, FUNCTION(clCreateSemaphoreWithPropertiesKHR)(CONTEXT, NULL, NULL));
    for (cl_ulong i = 0; i < 3; i++) {
        wild_prepare(false);
        keep(QUEUES, clCreateCommandQueue(CONTEXT, DEVICE, i, NULL));
        keep(BUFFERS, clCreateBuffer(CONTEXT, 0, 4096, NULL, NULL));
        keep(IMAGES, clCreateImage2D(CONTEXT, 0, FORMAT, 8, 8, 0, NULL, NULL));
        keep(SHARED, clSVMAlloc(CONTEXT, 0, 4096, 0));
        EXPECT(clEnqueueMarker(QUEUE, &new_event) == CL_SUCCESS);
        keep(EVENTS, new_event);
    }
    keep(PROGRAMS, clCreateProgramWithSource(CONTEXT, 1, (const char *[]){source}, NULL, NULL));
    cl_kernel kernels[4];
    EXPECT(clBuildProgram(PROGRAM, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
    EXPECT(clCreateKernelsInProgram(PROGRAM, LENGTH(kernels), kernels, NULL) == CL_SUCCESS);
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        set_arguments(kernels[i]);
        keep(KERNELS, kernels[i]);
    }
}

#define DRAIN(pool, statement)                        \
    for (void *handle; (handle = take_handle(pool));) \
    statement

static void empty_pools(void)
{
    DRAIN(USER_EVENTS, (clSetUserEventStatus(handle, CL_COMPLETE), clReleaseEvent(handle)));
    DRAIN(SHARED, clSVMFree(CONTEXT, handle));
    DRAIN(CONTEXTS, clReleaseContext(handle));
    DRAIN(QUEUES, clReleaseCommandQueue(handle));
    DRAIN(EVENTS, clReleaseEvent(handle));
    DRAIN(BUFFERS, clReleaseMemObject(handle));
    DRAIN(IMAGES, clReleaseMemObject(handle));
    DRAIN(SAMPLERS, clReleaseSampler(handle));
    DRAIN(PROGRAMS, clReleaseProgram(handle));
    DRAIN(KERNELS, clReleaseKernel(handle));
    DRAIN(SEMAPHORES, FUNCTION(clReleaseSemaphoreKHR)(handle));
    DRAIN(DEVICES, clReleaseDevice(handle));
    DRAIN(PLATFORMS, continue);
    DRAIN(MAPPED, continue);
    DRAIN(SHARED, continue);
}

int main(void)
{
    EXPECT(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    unsigned first = setting("STRESS_SEED", 1), rounds = setting("STRESS_ROUNDS", 50);
    for (unsigned seed = first; seed < first + rounds; seed++) {
        fprintf(stderr, "seed %u\n", seed);
        alarm(SECONDS_PER_ROUND);
        random_start(seed);
        wild_prepare(false);
        fill_pools();
        for (int i = 0; i < CALLS; i++) {
            wild_prepare(true);
            is_on = one_in(2);
            new_event = NULL;
            calls[below(LENGTH(calls))]();
            keep(EVENTS, new_event);
        }
        wild_prepare(false);
        empty_pools();
    }
    return EXIT_SUCCESS;
}
