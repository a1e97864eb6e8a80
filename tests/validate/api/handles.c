/* Bad handles. None of them may crash the process, and each gets the specification's error code. */
#include "validate/calls.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const cl_device_partition_property single_units[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};

SCENARIO(null_queue, .rule = "handle/null", .says = {"command_queue of clFinish is NULL"})
{
    EXPECT_ERROR(BLAME(clFinish(faulty ? NULL : queue)), CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(null_after_failed_creation, .rule = "handle/null", .also = {"param/size"},
         .says = {"clCreateBuffer failed here with CL_INVALID_BUFFER_SIZE"})
{
    cl_mem buffer = clCreateBuffer(context, 0, faulty ? 0 : BYTES, NULL, NULL);
    EXPECT_ERROR(BLAME(clReleaseMemObject(buffer)), CL_INVALID_MEM_OBJECT);
}

SCENARIO(device_of_failed_search, .rule = "handle/invalid", .driver = "plain",
         .says = {"clGetDeviceIDs failed here with CL_DEVICE_NOT_FOUND"})
{
    cl_device_id found = (cl_device_id)0xdead;
    clGetDeviceIDs(platform, faulty ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &found, NULL);
    EXPECT_ERROR(BLAME(clRetainDevice(found)), CL_INVALID_DEVICE);
}

SCENARIO(event_of_failed_command, .rule = "handle/invalid", .also = {"param/wait-list"},
         .says = {"clEnqueueMarkerWithWaitList failed here"})
{
    cl_event event = (cl_event)0xdead;
    clEnqueueMarkerWithWaitList(queue, faulty, NULL, &event);
    EXPECT_ERROR(BLAME(clReleaseEvent(event)), CL_INVALID_EVENT);
}

/* One function for each kind. */
static void expect_refused_everywhere(void *handle)
{
    EXPECT(BLAME(clUnloadPlatformCompiler(handle)) == CL_INVALID_PLATFORM);
    EXPECT(BLAME(clRetainDevice(handle)) == CL_INVALID_DEVICE);
    EXPECT(BLAME(clRetainContext(handle)) == CL_INVALID_CONTEXT);
    EXPECT(BLAME(clFlush(handle)) == CL_INVALID_COMMAND_QUEUE);
    EXPECT(BLAME(clReleaseMemObject(handle)) == CL_INVALID_MEM_OBJECT);
    EXPECT(BLAME(clRetainSampler(handle)) == CL_INVALID_SAMPLER);
    EXPECT(BLAME(clBuildProgram(handle, 0, NULL, NULL, NULL, NULL)) == CL_INVALID_PROGRAM);
    EXPECT(BLAME(clEnqueueTask(queue, handle, 0, NULL, NULL)) == CL_INVALID_KERNEL);
    cl_event event = handle;
    EXPECT(BLAME(clWaitForEvents(1, &event)) == CL_INVALID_EVENT);
    EXPECT(BLAME(clEnqueueBarrierWithWaitList(queue, 1, &event, NULL)) == CL_INVALID_EVENT_WAIT_LIST);
}

SCENARIO(garbage_of_every_kind, .rule = "handle/invalid", .says = {"no kernel that OpenCL has created"})
{
    long plain_data[4] = {1, 2, 3, 4};
    void *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *garbage[] = {(void *)-1, (void *)1, plain_data, (char *)plain_data + 1, forbidden};
    for (size_t i = 0; faulty && i < sizeof garbage / sizeof *garbage; i++)
        expect_refused_everywhere(garbage[i]);
    EXPECT(clFinish(queue) == CL_SUCCESS);
}

SCENARIO(address_of_handle, .rule = "handle/invalid", .says = {"the address of a handle"})
{
    EXPECT_ERROR(BLAME(clFinish(faulty ? (cl_command_queue)&queue : queue)), CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(context_for_queue, .rule = "handle/wrong-kind", .says = {"is a context, not a queue", "created here"})
{
    EXPECT_ERROR(BLAME(clFinish(faulty ? (cl_command_queue)context : queue)), CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(buffer_for_image, .rule = "handle/wrong-kind", .says = {"is a buffer, not an image"})
{
    cl_mem image = faulty ? make_buffer(0, BYTES) : make_image(0, 4, 4, 0);
    size_t width;
    EXPECT_ERROR(BLAME(clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, NULL)), CL_INVALID_MEM_OBJECT);
}

SCENARIO(event_used_after_release, .rule = "handle/released", .says = {"was created here", "and released here"})
{
    cl_event event;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    if (faulty)
        clReleaseEvent(event);
    EXPECT_ERROR(BLAME(clWaitForEvents(1, &event)), CL_INVALID_EVENT);
    if (!faulty)
        clReleaseEvent(event);
}

SCENARIO(sampler_used_after_release, .rule = "handle/released", .says = {"a sampler that has been released"},
         .leaks = true)
{
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    if (faulty)
        clReleaseSampler(sampler);
    EXPECT_ERROR(BLAME(clRetainSampler(sampler)), CL_INVALID_SAMPLER);
}

SCENARIO(sub_device_used_after_release, .rule = "handle/released", .driver = "plain", .leaks = true)
{
    cl_device_id parts[2];
    EXPECT(clCreateSubDevices(device, single_units, 2, parts, NULL) == CL_SUCCESS);
    clReleaseDevice(parts[faulty ? 0 : 1]);
    cl_int status;
    BLAME(clCreateContext(NULL, 1, parts, NULL, NULL, &status));
    EXPECT_ERROR(status, CL_INVALID_DEVICE);
}

SCENARIO(released_twice, .rule = "handle/double-release", .says = {"already been released", "and released here"})
{
    cl_mem buffer = new_buffer();
    if (!faulty)
        clRetainMemObject(buffer);
    clReleaseMemObject(buffer);
    EXPECT_ERROR(BLAME(clReleaseMemObject(buffer)), CL_INVALID_MEM_OBJECT);
}

SCENARIO(answer_of_query_released, .rule = "handle/double-release", .says = {"a context"})
{
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL), answer;
    cl_command_queue child = clCreateCommandQueue(own, device, 0, NULL);
    clGetCommandQueueInfo(child, CL_QUEUE_CONTEXT, sizeof answer, &answer, NULL);
    if (faulty)
        clReleaseContext(answer);
    EXPECT_ERROR(BLAME(clReleaseContext(own)), CL_INVALID_CONTEXT);
    EXPECT(clReleaseCommandQueue(child) == CL_SUCCESS);
}

SCENARIO(svm_freed_twice, .rule = "handle/double-release", .says = {"has been freed"}, .driver = "plain")
{
    void *pointer = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    if (faulty)
        clSVMFree(context, pointer);
    BLAME(clSVMFree(context, pointer));
}

SCENARIO(program_kept_by_kernel, .rule = "handle/released-but-kept", .driver = "plain", .leaks = true)
{
    cl_program program = new_program("kernel void first(void) {} kernel void second(void) {}");
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    EXPECT(clCreateKernel(program, "first", NULL));
    if (faulty)
        clReleaseProgram(program);
    EXPECT(BLAME(clCreateKernel(program, "second", NULL)));
}

SCENARIO(argument_released_before_launch, .rule = "handle/released-argument",
         .says = {"'out'", "and released here", "the argument was set here"})
{
    cl_mem buffer = new_buffer();
    cl_kernel kernel = make_fill_kernel(buffer, 1);
    if (faulty)
        clReleaseMemObject(buffer);
    EXPECT_ERROR(BLAME(LAUNCH(queue, kernel)), CL_INVALID_MEM_OBJECT);
    if (!faulty)
        clReleaseMemObject(buffer);
    clFinish(queue);
}

SCENARIO(buffer_of_other_context, .rule = "handle/wrong-context", .says = {"its context was created here"})
{
    cl_mem buffer = clCreateBuffer(faulty ? make_context() : context, 0, BYTES, NULL, NULL);
    cl_int data[COUNT] = {0};
    cl_int status = BLAME(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_CONTEXT);
    clReleaseMemObject(buffer);
}

SCENARIO(event_of_other_context, .rule = "handle/wrong-context", .says = {"an event of another context"})
{
    cl_event event = clCreateUserEvent(faulty ? make_context() : context, NULL);
    clSetUserEventStatus(event, CL_COMPLETE);
    BLAME(clEnqueueBarrierWithWaitList(queue, 1, &event, NULL));
    clFinish(queue);
    clReleaseEvent(event);
}

SCENARIO(device_outside_context, .rule = "handle/wrong-device", .says = {"Fake device 1"}, .driver = "plain",
         .leaks = true)
{
    cl_int status;
    BLAME(clCreateCommandQueue(context, faulty ? second_device() : device, 0, &status));
    EXPECT_ERROR(status, CL_INVALID_DEVICE);
}

SCENARIO(used_after_fork, .rule = "handle/inherited", .says = {"before fork()"})
{
    pid_t child = fork();
    if (child == 0)
        _exit(faulty && BLAME(clFinish(queue)) != CL_INVALID_COMMAND_QUEUE);
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(clFinish(queue) == CL_SUCCESS);
}

SCENARIO(root_device_is_never_released, .rule = NULL)
{
    for (int i = 0; i < 3; i++)
        EXPECT(clReleaseDevice(device) == CL_SUCCESS);
    EXPECT(device_limit(CL_DEVICE_AVAILABLE));
}

SCENARIO(addresses_are_reused, .rule = NULL)
{
    for (int i = 0; i < 1000; i++) {
        cl_event event = clCreateUserEvent(context, NULL);
        EXPECT(clSetUserEventStatus(event, CL_COMPLETE) == CL_SUCCESS && clReleaseEvent(event) == CL_SUCCESS);
        EXPECT(clReleaseMemObject(new_buffer()) == CL_SUCCESS);
    }
}

SCENARIO(parents_released_first, .rule = NULL)
{
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue child = clCreateCommandQueue(own, device, 0, NULL);
    cl_event event;
    EXPECT(clEnqueueMarkerWithWaitList(child, 0, NULL, &event) == CL_SUCCESS && clFinish(child) == CL_SUCCESS);
    EXPECT(clReleaseContext(own) == CL_SUCCESS && clReleaseCommandQueue(child) == CL_SUCCESS);
    EXPECT(clWaitForEvents(1, &event) == CL_SUCCESS && clReleaseEvent(event) == CL_SUCCESS);
}

SCENARIO(work_on_sub_device, .rule = NULL)
{
    cl_uint count = 0;
    if (device_limit(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2)
        scenario_skip("the device cannot be partitioned");
    EXPECT(clCreateSubDevices(device, single_units, 0, NULL, &count) == CL_SUCCESS);
    cl_device_id *parts = calloc(count, sizeof(cl_device_id));
    EXPECT(clCreateSubDevices(device, single_units, count, parts, NULL) == CL_SUCCESS);
    cl_context own = clCreateContext(NULL, 1, parts, NULL, NULL, NULL);
    cl_command_queue child = clCreateCommandQueue(own, parts[0], 0, NULL);
    EXPECT(clFinish(child) == CL_SUCCESS);
    EXPECT(clReleaseCommandQueue(child) == CL_SUCCESS && clReleaseContext(own) == CL_SUCCESS);
    while (count)
        EXPECT(clReleaseDevice(parts[--count]) == CL_SUCCESS);
    free(parts);
}
