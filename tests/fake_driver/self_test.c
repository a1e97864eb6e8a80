/* Checks that the driver does what driver.h says. CMakeLists.txt gives each scenario its switches. */
#include "harness/fixture.h"

#include <CL/cl_icd.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_UP(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

enum { NOT_CALLED = 99, DIRECT3D_ENTRIES = 16, ENTRIES = 149 };

static cl_int status_of(cl_event event)
{
    cl_int status = NOT_CALLED;
    cl_int error = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return error ? error : status;
}

static cl_event mark(cl_command_queue on, cl_event after)
{
    cl_event event = NULL;
    EXPECT(clEnqueueMarkerWithWaitList(on, 1, &after, &event) == CL_SUCCESS);
    return event;
}

static void CL_CALLBACK store_status(cl_event event, cl_int status, void *data)
{
    *(cl_int *)data = event ? status : NOT_CALLED;
}

static void CL_CALLBACK note_destruction(cl_mem memory, void *data)
{
    *(cl_mem *)data = memory;
}

SCENARIO(table, .rule = NULL)
{
    void *const *table = *(void *const **)platform;
    int missing = 0;
    for (int i = 0; i < ENTRIES; i++)
        missing += !table[i];
    EXPECT(missing == DIRECT3D_ENTRIES);
}

SCENARIO(transfers, .rule = NULL)
{
    cl_mem buffer = make_buffer(0, BYTES), image = make_image(0, 4, 4, 0);
    cl_int value = 7, pixel[4] = {0};
    size_t origin[3] = {3, 3, 0}, one[3] = {1, 1, 1};
    EXPECT(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 512, 16, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(first_int(buffer) == 0 && first_int(make_sub_buffer(buffer, 512, 16)) == 7);
    EXPECT(clEnqueueCopyBufferToImage(queue, buffer, image, 512, origin, one, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, origin, one, 0, 0, pixel, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(pixel[3] == 7);
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, pixel, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 2, pixel, 0, NULL, NULL) == CL_INVALID_MEM_OBJECT);
}

/* Only the sizes that fit may succeed; a sanitizer or a crash catches the rest. */
SCENARIO(extremes, .rule = NULL)
{
    static const size_t sizes[] = {0, 1, 4, SIZE_MAX / 16 + 1, SIZE_MAX / 2 + 1, SIZE_MAX};
    enum { N = sizeof sizes / sizeof *sizes };
    static char host[BYTES];
    cl_mem buffer = make_buffer(0, BYTES), image = make_image(0, 8, 8, 8);
    void *svm = make_svm(BYTES);
    for (size_t i = 0; i < (size_t)N * N * N; i++) {
        size_t a = sizes[i % N], b = sizes[i / N % N], c = sizes[i / N / N];
        size_t origin[3] = {a, a, a}, region[3] = {b, c, b};
        bool fits = a <= 4 && b && b <= 4 && c && c <= 4;
        EXPECT(!clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0, host, 0, NULL,
                                        NULL) == fits);
        EXPECT(!clEnqueueFillImage(queue, image, host, origin, region, 0, NULL, NULL) == fits);
        EXPECT(!clEnqueueSVMMemcpy(queue, CL_TRUE, svm, host, a, 0, NULL, NULL) == (a <= 4));
        cl_mem created = clCreateImage3D(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, b, c, b, a, a, NULL, NULL);
        EXPECT(created ? fits && clReleaseMemObject(created) == CL_SUCCESS : !fits);
    }
}

SCENARIO(lifetimes, .rule = NULL)
{
    cl_mem parent = clCreateBuffer(context, 0, BYTES, NULL, NULL), destroyed = NULL;
    cl_mem child = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);
    clSetMemObjectDestructorCallback(parent, note_destruction, &destroyed);
    EXPECT(clReleaseMemObject(parent) == CL_SUCCESS && !destroyed);
    EXPECT(clReleaseMemObject(parent) == CL_INVALID_MEM_OBJECT);
    EXPECT(clReleaseMemObject(child) == CL_SUCCESS && destroyed == parent);
}

SCENARIO(ordering, .rule = NULL)
{
    cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(context, NULL), events[3];
    cl_kernel kernel = make_kernel("kernel void idle() {}");
    clEnqueueTask(queue, kernel, 1, &gate, NULL);
    clEnqueueTask(queue, kernel, 0, NULL, &events[0]);
    clEnqueueTask(loose, kernel, 1, &gate, NULL);
    clEnqueueTask(loose, kernel, 0, NULL, &events[1]);
    clEnqueueBarrier(loose);
    clEnqueueTask(loose, kernel, 0, NULL, &events[2]);
    EXPECT(status_of(events[0]) > 0 && status_of(events[1]) == CL_COMPLETE && status_of(events[2]) > 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    for (int i = 0; i < 3; i++)
        EXPECT(status_of(events[i]) == CL_COMPLETE && clReleaseEvent(events[i]) == CL_SUCCESS);
    clReleaseEvent(gate);
}

SCENARIO(signatures, .rule = NULL)
{
    cl_kernel kernel = make_kernel("__kernel void f(__global const unsigned int *in, struct T t, image2d_t image) {}");
    const char *types[] = {"uint*", "struct T", "image2d_t"};
    for (cl_uint i = 0; i < 3; i++) {
        char type[16] = "";
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
        EXPECT(strcmp(type, types[i]) == 0);
    }
    EXPECT(LAUNCH(queue, kernel) == CL_INVALID_KERNEL_ARGS);
}

SCENARIO(extensions, .rule = NULL)
{
    cl_command_queue other = make_queue(0);
    cl_semaphore_khr semaphore = LOOK_UP(clCreateSemaphoreWithPropertiesKHR)(context, NULL, NULL);
    cl_int *shared = LOOK_UP(clHostMemAllocINTEL)(context, NULL, sizeof *shared, 0, NULL), value = 7;
    LOOK_UP(clEnqueueWaitSemaphoresKHR)(queue, 1, &semaphore, NULL, 0, NULL, NULL);
    LOOK_UP(clEnqueueMemcpyINTEL)(queue, CL_FALSE, shared, &value, sizeof value, 0, NULL, NULL);
    EXPECT(*shared == 0);
    LOOK_UP(clEnqueueSignalSemaphoresKHR)(other, 1, &semaphore, NULL, 0, NULL, NULL);
    EXPECT(*shared == 7 && LOOK_UP(clMemFreeINTEL)(context, shared) == CL_SUCCESS);
    EXPECT(LOOK_UP(clReleaseSemaphoreKHR)(semaphore) == CL_SUCCESS);
    EXPECT(clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferFAKE"));
}

static void *churn(void *unused)
{
    for (cl_int i = 0; i < 1000; i++) {
        cl_mem buffer = clCreateBuffer(context, 0, sizeof i, NULL, NULL);
        cl_event gate = clCreateUserEvent(context, NULL);
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof i, &i, 1, &gate, NULL);
        clSetUserEventStatus(gate, CL_COMPLETE);
        EXPECT(first_int(buffer) == i);
        clReleaseEvent(gate);
        clReleaseMemObject(buffer);
    }
    return unused;
}

SCENARIO(threads, .rule = NULL)
{
    pthread_t workers[4];
    for (int i = 0; i < 4; i++)
        EXPECT(pthread_create(&workers[i], NULL, churn, NULL) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(workers[i], NULL);
}

SCENARIO(failure, .rule = NULL)
{
    static const struct expected {
        const char *personality;
        cl_int status, callback, late_status;
    } table[] = {
        {"pocl3", -1, NOT_CALLED, CL_SUBMITTED}, {"pocl7", -1, 0, 0}, {"intel", 0, -5, 0}, {NULL, -14, -14, -14}};
    const char *personality = getenv("FAKE_DRIVER");
    const struct expected *expected = table;
    while (expected->personality && !(personality && strcmp(expected->personality, personality) == 0))
        expected++;

    cl_event gate = clCreateUserEvent(context, NULL), failed = NULL;
    clEnqueueTask(queue, make_kernel("kernel void fail() {}"), 1, &gate, &failed);
    cl_event dependent = mark(queue, failed);
    cl_int heard = NOT_CALLED;
    clSetEventCallback(dependent, CL_COMPLETE, store_status, &heard);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(clFinish(queue) == CL_SUCCESS && clWaitForEvents(1, &dependent) == -14);
    EXPECT(status_of(failed) == CL_OUT_OF_RESOURCES);
    EXPECT(status_of(dependent) == expected->status && heard == expected->callback);
    cl_event late = mark(queue, failed), events[] = {gate, failed, dependent, late};
    EXPECT(status_of(late) == expected->late_status);
    for (int i = 0; i < 4; i++)
        clReleaseEvent(events[i]);
}

SCENARIO(fault, .rule = NULL)
{
    cl_event event = NULL;
    cl_int heard = NOT_CALLED;
    EXPECT(clEnqueueTask(queue, make_kernel("kernel void fault() {}"), 0, NULL, &event) == CL_SUCCESS);
    clSetEventCallback(event, CL_COMPLETE, store_status, &heard);
    EXPECT(clFinish(queue) == -36 && status_of(event) == -9999 && heard == CL_COMPLETE);
    clReleaseEvent(event);
}

static void CL_CALLBACK post(cl_program program, void *semaphore)
{
    EXPECT(program && sem_post(semaphore) == 0);
}

SCENARIO(failing_build, .rule = NULL)
{
    static sem_t built;
    sem_init(&built, 0, 0);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){"kernel void f() {}"}, NULL, NULL);
    EXPECT(clBuildProgram(program, 0, NULL, NULL, post, &built) == CL_SUCCESS);
    sem_wait(&built);
    char log[256] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    EXPECT(strstr(log, "error"));
    clReleaseProgram(program);
}

SCENARIO(refusals, .rule = NULL)
{
    char text[64] = "";
    cl_int status = CL_SUCCESS;
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL);
    EXPECT(strstr(text, "OpenCL 1.2 "));
    EXPECT(!clCreateSampler(context, CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, &status) && status == -9999);
    EXPECT(!clCreateBuffer(context, 0, 1025, NULL, &status) && status == CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_kernel kernel = make_kernel("kernel void f(int x) {}");
    EXPECT(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL) ==
           CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}
