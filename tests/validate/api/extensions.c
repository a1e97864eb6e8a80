/* The functions that applications get by name, and sharing with other APIs. */
#include "validate/calls.h"

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

/* No header declares these. */
cl_mem clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield flags_nv, size_t size, void *host_ptr,
                        cl_int *errcode_ret);
cl_mem clCreateBufferFAKE(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret);
cl_int clRetainMemObjectFAKE(cl_mem memory);

enum { TEXTURE_2D = 0x0DE1 };

#define STORE "kernel void store(global int *out) { out[0] = 1; }"

SCENARIO(usm_in_use, .driver = "plain")
{
    LOAD_EXTENSION(clHostMemAllocINTEL);
    LOAD_EXTENSION(clDeviceMemAllocINTEL);
    LOAD_EXTENSION(clEnqueueMemFillINTEL);
    LOAD_EXTENSION(clEnqueueMemcpyINTEL);
    LOAD_EXTENSION(clSetKernelArgMemPointerINTEL);
    LOAD_EXTENSION(clGetMemAllocInfoINTEL);
    LOAD_EXTENSION(clMemBlockingFreeINTEL);
    cl_int *host = clHostMemAllocINTEL(context, NULL, BYTES, 0, NULL), seven = 7;
    cl_int *on_device = clDeviceMemAllocINTEL(context, device, NULL, BYTES, 0, NULL);
    cl_kernel kernel = make_kernel(STORE);
    EXPECT(clEnqueueMemFillINTEL(queue, on_device, &seven, sizeof seven, BYTES, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(clSetKernelArgMemPointerINTEL(kernel, 0, on_device + 1) == CL_SUCCESS && LAUNCH(queue, kernel) == 0);
    EXPECT(clEnqueueMemcpyINTEL(queue, CL_TRUE, host, on_device, BYTES, 0, NULL, NULL) == CL_SUCCESS && host[0] == 7);
    size_t size = 0;
    EXPECT(!clGetMemAllocInfoINTEL(context, host, CL_MEM_ALLOC_SIZE_INTEL, sizeof size, &size, NULL) && size == BYTES);
    EXPECT(clSetKernelArgSVMPointer(kernel, 0, host) == CL_SUCCESS && LAUNCH(queue, kernel) == CL_SUCCESS);
    EXPECT(clMemBlockingFreeINTEL(context, host) == CL_SUCCESS && clMemBlockingFreeINTEL(context, on_device) == 0);
}

SCENARIO(usm_overrun, .rule = "range/out-of-bounds", .says = {"1025 bytes"}, .driver = "plain", .leaks = true)
{
    LOAD_EXTENSION(clSharedMemAllocINTEL);
    LOAD_EXTENSION(clEnqueueMemsetINTEL);
    void *shared = clSharedMemAllocINTEL(context, device, NULL, BYTES, 0, NULL);
    BLAME(clEnqueueMemsetINTEL(queue, shared, 0, BYTES + faulty, 0, NULL, NULL));
}

SCENARIO(usm_freed_before_launch, .rule = "handle/released-argument", .driver = "plain", .leaks = true)
{
    LOAD_EXTENSION(clDeviceMemAllocINTEL);
    LOAD_EXTENSION(clSetKernelArgMemPointerINTEL);
    LOAD_EXTENSION(clMemFreeINTEL);
    void *pointer = clDeviceMemAllocINTEL(context, device, NULL, BYTES, 0, NULL);
    cl_kernel kernel = make_kernel(STORE);
    clSetKernelArgMemPointerINTEL(kernel, 0, pointer);
    if (faulty)
        clMemFreeINTEL(context, pointer);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(usm_leaked, .rule = "leak/object", .says = {"clMemFreeINTEL"}, .driver = "plain")
{
    LOAD_EXTENSION(clHostMemAllocINTEL);
    LOAD_EXTENSION(clMemFreeINTEL);
    void *pointer = BLAME(clHostMemAllocINTEL(context, NULL, BYTES, 0, NULL));
    if (!faulty)
        clMemFreeINTEL(context, pointer);
}

static cl_command_buffer_khr new_command_buffer(void)
{
    LOAD_EXTENSION(clCreateCommandBufferKHR);
    cl_command_buffer_khr commands = clCreateCommandBufferKHR(1, &queue, NULL, NULL);
    EXPECT(commands);
    return commands;
}

SCENARIO(command_buffer_not_finalized, .rule = "param/command-buffer", .says = {"not been finalized"}, .leaks = true)
{
    LOAD_EXTENSION(clFinalizeCommandBufferKHR);
    LOAD_EXTENSION(clEnqueueCommandBufferKHR);
    cl_command_buffer_khr commands = new_command_buffer();
    if (!faulty)
        EXPECT(clFinalizeCommandBufferKHR(commands) == CL_SUCCESS);
    cl_event event;
    EXPECT_ERROR(BLAME(clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, &event)), CL_INVALID_OPERATION);
    EXPECT(faulty || clWaitForEvents(1, &event) == CL_SUCCESS);
}

SCENARIO(command_buffer_with_unknown_flag, .rule = "param/not-offered", .says = {"flags 0x40000000"}, .leaks = true)
{
    LOAD_EXTENSION(clCreateCommandBufferKHR);
    cl_properties list[] = {CL_COMMAND_BUFFER_FLAGS_KHR, 1 << 30, 0};
    cl_command_buffer_khr commands = BLAME(clCreateCommandBufferKHR(1, &queue, faulty ? list : NULL, NULL));
    if (faulty && commands)
        scenario_skip("the driver ignores unknown flags");
}

SCENARIO(command_buffer_on_too_many_queues, .rule = "param/list", .says = {"num_queues is 2"}, .leaks = true)
{
    LOAD_EXTENSION(clFinalizeCommandBufferKHR);
    LOAD_EXTENSION(clEnqueueCommandBufferKHR);
    cl_command_buffer_khr commands = new_command_buffer();
    cl_command_queue queues[] = {queue, queue};
    EXPECT(clFinalizeCommandBufferKHR(commands) == CL_SUCCESS);
    EXPECT_ERROR(BLAME(clEnqueueCommandBufferKHR(1 + faulty, queues, commands, 0, NULL, NULL)), CL_INVALID_VALUE);
    clFinish(queue);
}

SCENARIO(command_buffer_released_twice, .rule = "handle/double-release", .says = {"command buffer"})
{
    LOAD_EXTENSION(clRetainCommandBufferKHR);
    LOAD_EXTENSION(clReleaseCommandBufferKHR);
    cl_command_buffer_khr commands = new_command_buffer();
    if (!faulty)
        clRetainCommandBufferKHR(commands);
    clReleaseCommandBufferKHR(commands);
    EXPECT_ERROR(BLAME(clReleaseCommandBufferKHR(commands)), CL_INVALID_COMMAND_BUFFER_KHR);
}

static cl_semaphore_khr new_semaphore(void)
{
    LOAD_EXTENSION(clCreateSemaphoreWithPropertiesKHR);
    cl_semaphore_properties_khr binary[] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0};
    return clCreateSemaphoreWithPropertiesKHR(context, binary, NULL);
}

SCENARIO(semaphore_orders_queues, .rule = "sync/race", .driver = "plain", .leaks = true)
{
    LOAD_EXTENSION(clEnqueueSignalSemaphoresKHR);
    LOAD_EXTENSION(clEnqueueWaitSemaphoresKHR);
    cl_semaphore_khr semaphore = new_semaphore();
    cl_command_queue other = make_queue(0);
    cl_mem buffer = make_buffer(0, BYTES);
    cl_int value = 1;
    clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, BYTES, 0, NULL, NULL);
    clEnqueueSignalSemaphoresKHR(queue, 1, &semaphore, NULL, 0, NULL, NULL);
    clFlush(queue);
    if (!faulty)
        clEnqueueWaitSemaphoresKHR(other, 1, &semaphore, NULL, 0, NULL, NULL);
    BLAME(clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
}

SCENARIO(semaphore_used_after_release, .rule = "handle/released", .says = {"semaphore"}, .driver = "plain",
         .leaks = true)
{
    LOAD_EXTENSION(clReleaseSemaphoreKHR);
    LOAD_EXTENSION(clEnqueueSignalSemaphoresKHR);
    cl_semaphore_khr semaphore = new_semaphore();
    if (faulty)
        clReleaseSemaphoreKHR(semaphore);
    cl_int status = BLAME(clEnqueueSignalSemaphoresKHR(queue, 1, &semaphore, NULL, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_SEMAPHORE_KHR);
}

SCENARIO(queue_of_extension_leaked, .rule = "leak/object", .driver = "plain")
{
    LOAD_EXTENSION(clCreateCommandQueueWithPropertiesKHR);
    cl_command_queue own = BLAME(clCreateCommandQueueWithPropertiesKHR(context, device, NULL, NULL));
    if (!faulty)
        clReleaseCommandQueue(own);
}

SCENARIO(program_of_extension_not_built, .rule = "build/not-built", .driver = "plain", .leaks = true)
{
    LOAD_EXTENSION(clCreateProgramWithILKHR);
    cl_program program = clCreateProgramWithILKHR(context, STORE, sizeof STORE, NULL);
    if (!faulty)
        clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    BLAME(clCreateKernel(program, "store", NULL));
}

SCENARIO(vendor_buffers_have_their_size, .rule = "range/out-of-bounds", .says = {"has 1024 bytes"}, .driver = "plain")
{
    LOAD_EXTENSION(clCreateBufferNV);
    LOAD_EXTENSION(clCreateBufferWithPropertiesINTEL);
    LOAD_EXTENSION(clImportMemoryARM);
    static cl_int imported[COUNT], data[COUNT];
    cl_mem buffers[] = {clCreateBufferNV(context, 0, 0, BYTES, NULL, NULL),
                        clCreateBufferWithPropertiesINTEL(context, NULL, 0, BYTES, NULL, NULL),
                        clImportMemoryARM(context, CL_MEM_READ_WRITE, NULL, imported, BYTES, NULL)};
    BLAME(clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, faulty, BYTES, data, 0, NULL, NULL));
    BLAME(clEnqueueWriteBuffer(queue, buffers[1], CL_TRUE, faulty, BYTES, data, 0, NULL, NULL));
    BLAME(clEnqueueWriteBuffer(queue, buffers[2], CL_TRUE, faulty, BYTES, data, 0, NULL, NULL));
    EXPECT(scenario_findings("range/out-of-bounds") == (faulty ? 3 : 0));
    for (int i = 0; i < 3; i++)
        EXPECT(clReleaseMemObject(buffers[i]) == CL_SUCCESS);
}

/* What the other API has drawn counts as written. */
SCENARIO(gl_objects_in_use, .driver = "plain")
{
    LOAD_EXTENSION(clCreateEventFromGLsyncKHR);
    cl_mem objects[] = {clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, 1, NULL),
                        clCreateFromGLTexture(context, CL_MEM_READ_ONLY, TEXTURE_2D, 0, 2, NULL)};
    cl_event fence = clCreateEventFromGLsyncKHR(context, (cl_GLsync)objects, NULL);
    cl_GLenum target;
    EXPECT(clGetGLTextureInfo(objects[1], CL_GL_TEXTURE_TARGET, sizeof target, &target, NULL) == CL_SUCCESS);
    EXPECT(clEnqueueAcquireGLObjects(queue, 2, objects, 1, &fence, NULL) == CL_SUCCESS);
    first_int(objects[0]);
    EXPECT(clEnqueueReleaseGLObjects(queue, 2, objects, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(!clReleaseEvent(fence) && !clReleaseMemObject(objects[0]) && !clReleaseMemObject(objects[1]));
}

SCENARIO(egl_image_used_after_release, .rule = "handle/released", .says = {"an image"}, .driver = "plain",
         .leaks = true)
{
    LOAD_EXTENSION(clCreateFromEGLImageKHR);
    LOAD_EXTENSION(clEnqueueAcquireEGLObjectsKHR);
    cl_mem image = clCreateFromEGLImageKHR(context, NULL, NULL, CL_MEM_READ_ONLY, NULL, NULL);
    if (faulty)
        clReleaseMemObject(image);
    EXPECT_ERROR(BLAME(clEnqueueAcquireEGLObjectsKHR(queue, 1, &image, 0, NULL, NULL)), CL_INVALID_MEM_OBJECT);
}

SCENARIO(plain_buffer_for_gl_object, .rule = "param/sharing", .driver = "plain", .leaks = true)
{
    cl_mem buffer = faulty ? make_buffer(0, BYTES) : clCreateFromGLBuffer(context, 0, 1, NULL);
    EXPECT_ERROR(BLAME(clGetGLObjectInfo(buffer, NULL, NULL)), CL_INVALID_GL_OBJECT);
}

SCENARIO(context_not_for_sharing, .rule = "param/sharing", .says = {"needs a context"},
         .driver = "error=clCreateFromGLBuffer:-34")
{
    if (faulty)
        BLAME(clCreateFromGLBuffer(context, 0, 1, NULL));
}

/* The allocator tends to give it the address of the buffer that has just been released. */
SCENARIO(object_of_unknown_function, .driver = "plain")
{
    LOAD_EXTENSION(clCreateBufferFAKE);
    cl_mem copy = make_buffer(0, BYTES);
    for (int i = 0; i < 8; i++) {
        clReleaseMemObject(new_buffer());
        cl_mem buffer = clCreateBufferFAKE(context, 0, BYTES, NULL, NULL);
        EXPECT(LAUNCH(queue, make_fill_kernel(buffer, 1)) == CL_SUCCESS);
        EXPECT(clEnqueueCopyBuffer(queue, buffer, copy, 0, 0, BYTES, 0, NULL, NULL) == CL_SUCCESS);
        EXPECT(clFinish(queue) == CL_SUCCESS && clReleaseMemObject(buffer) == CL_SUCCESS);
    }
}

SCENARIO(other_checks_go_on, .rule = "handle/invalid", .driver = "plain")
{
    extension_address("clCreateBufferFAKE");
    EXPECT_ERROR(BLAME(clFinish(faulty ? (cl_command_queue)-1 : queue)), CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(pointer_of_unknown_function, .driver = "plain")
{
    LOAD_EXTENSION(clSVMAllocARM);
    void *pointer = clSVMAllocARM(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = make_kernel(STORE);
    EXPECT(clSetKernelArgSVMPointer(kernel, 0, pointer) == CL_SUCCESS && LAUNCH(queue, kernel) == CL_SUCCESS);
    clFinish(queue);
    clSVMFree(context, pointer);
}

SCENARIO(retained_by_unknown_function, .driver = "plain")
{
    LOAD_EXTENSION(clRetainMemObjectFAKE);
    cl_mem buffer = new_buffer();
    EXPECT(clRetainMemObjectFAKE(buffer) == CL_SUCCESS);
    EXPECT(clReleaseMemObject(buffer) == CL_SUCCESS && clReleaseMemObject(buffer) == CL_SUCCESS);
}

/* On a real driver, which may be PoCL 7 or Intel's. */
SCENARIO(usm_reaches_kernel, .rule = NULL)
{
    LOAD_EXTENSION(clSharedMemAllocINTEL);
    LOAD_EXTENSION(clSetKernelArgMemPointerINTEL);
    LOAD_EXTENSION(clMemBlockingFreeINTEL);
    cl_int *shared = clSharedMemAllocINTEL(context, device, NULL, BYTES, 0, NULL);
    cl_kernel kernel = make_kernel(STORE);
    shared[0] = 0;
    EXPECT(clSetKernelArgMemPointerINTEL(kernel, 0, shared) == CL_SUCCESS && LAUNCH(queue, kernel) == CL_SUCCESS);
    EXPECT(clFinish(queue) == CL_SUCCESS && shared[0] == 1);
    EXPECT(clMemBlockingFreeINTEL(context, shared) == CL_SUCCESS);
}

/* This is the one function that records a command with the same parameters in every revision. */
SCENARIO(command_buffer_writes_buffer, .rule = NULL)
{
    LOAD_EXTENSION(clCommandNDRangeKernelKHR);
    LOAD_EXTENSION(clFinalizeCommandBufferKHR);
    LOAD_EXTENSION(clEnqueueCommandBufferKHR);
    LOAD_EXTENSION(clReleaseCommandBufferKHR);
    cl_command_buffer_khr commands = new_command_buffer();
    cl_mem unwritten = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    cl_kernel kernel = make_fill_kernel(unwritten, 5);
    size_t global = COUNT;
    EXPECT(!clCommandNDRangeKernelKHR(commands, NULL, NULL, kernel, 1, NULL, &global, NULL, 0, NULL, NULL, NULL));
    EXPECT(!clFinalizeCommandBufferKHR(commands) && !clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL));
    EXPECT(first_int(unwritten) == 5 && clFinish(queue) == CL_SUCCESS);
    EXPECT(!clReleaseCommandBufferKHR(commands) && !clReleaseMemObject(unwritten));
}
