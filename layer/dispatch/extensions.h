/* The functions of extensions bypass the dispatch table. The layer hands out wrappers for those that it knows. */
#pragma once

#include "dispatch/forward.h"

#define WRAPPED_FUNCTIONS(X)                    \
    X(clCreateBufferNV)                         \
    X(clCreateBufferWithPropertiesINTEL)        \
    X(clCreateCommandBufferKHR)                 \
    X(clCreateCommandQueueWithPropertiesKHR)    \
    X(clCreateFromVA_APIMediaSurfaceINTEL)      \
    X(clCreateProgramWithILKHR)                 \
    X(clCreateSemaphoreWithPropertiesKHR)       \
    X(clDeviceMemAllocINTEL)                    \
    X(clEnqueueAcquireExternalMemObjectsKHR)    \
    X(clEnqueueAcquireVA_APIMediaSurfacesINTEL) \
    X(clEnqueueCommandBufferKHR)                \
    X(clEnqueueMemAdviseINTEL)                  \
    X(clEnqueueMemFillINTEL)                    \
    X(clEnqueueMemcpyINTEL)                     \
    X(clEnqueueMemsetINTEL)                     \
    X(clEnqueueMigrateMemINTEL)                 \
    X(clEnqueueReleaseExternalMemObjectsKHR)    \
    X(clEnqueueReleaseVA_APIMediaSurfacesINTEL) \
    X(clEnqueueSignalSemaphoresKHR)             \
    X(clEnqueueWaitSemaphoresKHR)               \
    X(clFinalizeCommandBufferKHR)               \
    X(clGetCommandBufferInfoKHR)                \
    X(clGetMemAllocInfoINTEL)                   \
    X(clGetSemaphoreInfoKHR)                    \
    X(clHostMemAllocINTEL)                      \
    X(clImportMemoryARM)                        \
    X(clMemBlockingFreeINTEL)                   \
    X(clMemFreeINTEL)                           \
    X(clReleaseCommandBufferKHR)                \
    X(clReleaseSemaphoreKHR)                    \
    X(clRetainCommandBufferKHR)                 \
    X(clRetainSemaphoreKHR)                     \
    X(clSetKernelArgDevicePointerEXT)           \
    X(clSetKernelArgMemPointerINTEL)            \
    X(clSetKernelArgSVMPointerARM)              \
    X(clSharedMemAllocINTEL)

enum extension_function {
#define ENUMERATE(function) EXTENSION_##function,
    WRAPPED_FUNCTIONS(ENUMERATE)
#undef ENUMERATE
        EXTENSION_FUNCTION_COUNT
};

typedef void (*any_function)(void);

void extension_set_wrapper(enum extension_function function, any_function wrapper);

/* The driver's own function, for the platform of the call. */
any_function extension_function(const struct call *call, enum extension_function function);

/* The wrapper of clFoo is named wrap_clFoo. */
#define WRAP(function) extension_set_wrapper(EXTENSION_##function, (any_function)wrap_##function)
#define WRAPPED(call, function) (__typeof__(&wrap_##function))extension_function(call, EXTENSION_##function)
#define FORWARD_EXTENSION(call, function, ...) FORWARD_TO(call, 0, WRAPPED(call, function), __VA_ARGS__)
#define FORWARD_CREATE_EXTENSION(call, function, ...) FORWARD_CREATE_TO(call, 0, WRAPPED(call, function), __VA_ARGS__)

void wrap_command_buffers(void);
void wrap_semaphores(void);
