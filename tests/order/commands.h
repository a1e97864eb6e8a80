/* Short forms of the commands that the scenarios about order are made of. Macros, so that the call is on the
 * scenario's own line. Each ends with a wait list, NO_WAIT or AFTER(event), and the place for its event. */
#pragma once

#include "harness/fixture.h"

#include <sched.h>

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

#define NO_WAIT 0, NULL
#define AFTER(event) 1, &(event)
/* For a pair of variants that differ in the wait list alone. */
#define AFTER_IF(condition, event) (condition) ? 1 : 0, (condition) ? &(event) : NULL

#define FILL(queue, buffer, ...) clEnqueueFillBuffer(queue, buffer, &(cl_int){7}, 4, 0, BYTES, __VA_ARGS__)
#define COPY(queue, from, to, ...) clEnqueueCopyBuffer(queue, from, to, 0, 0, BYTES, __VA_ARGS__)
#define READ(queue, buffer, blocking, to, ...) clEnqueueReadBuffer(queue, buffer, blocking, 0, BYTES, to, __VA_ARGS__)
#define WRITE(queue, buffer, blocking, from, ...) \
    clEnqueueWriteBuffer(queue, buffer, blocking, 0, BYTES, from, __VA_ARGS__)
#define RUN(queue, kernel, ...) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, __VA_ARGS__)
#define SVM_FILL(queue, pointer, ...) clEnqueueSVMMemFill(queue, pointer, &(cl_int){7}, 4, BYTES, __VA_ARGS__)

/* These wait for nothing, and the maps block. */
#define MAP_PART(buffer, flags, offset, size) \
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, NO_WAIT, NULL, NULL)
#define MAP(buffer, flags) MAP_PART(buffer, flags, 0, BYTES)
#define UNMAP(buffer, view) clEnqueueUnmapMemObject(queue, buffer, view, NO_WAIT, NULL)
#define SVM_MAP(pointer, flags) clEnqueueSVMMap(queue, CL_TRUE, flags, pointer, BYTES, NO_WAIT, NULL)
#define SVM_UNMAP(pointer) clEnqueueSVMUnmap(queue, pointer, NO_WAIT, NULL)

static inline cl_mem plain_buffer(void)
{
    return make_buffer(CL_MEM_READ_WRITE, BYTES);
}

static inline cl_mem buffer_on(void *host)
{
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, NULL);
}

/* SVM that the scenario frees itself. */
static inline void *loose_svm(void)
{
    make_svm(1);
    return clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
}

static inline void require_svm(cl_device_svm_capabilities wanted)
{
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    if (wanted & ~capabilities)
        scenario_skip("the device lacks that kind of SVM");
}

static inline cl_event make_gate(void)
{
    return clCreateUserEvent(context, NULL);
}

static inline cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    EXPECT(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) == CL_SUCCESS);
    return status;
}

static inline void poll_until_complete(cl_event event)
{
    while (status_of(event) > CL_COMPLETE)
        sched_yield();
}

static inline void finish_both(cl_command_queue other)
{
    EXPECT(clFinish(queue) == CL_SUCCESS && clFinish(other) == CL_SUCCESS);
}
