/* What only the driver can tell. */
#include "validate/calls.h"

SCENARIO(launch_rejected, .rule = "driver/error", .driver = "error=clEnqueueNDRangeKernel:-5",
         .says = {"CL_OUT_OF_RESOURCES (-5)", "<kernel 'nothing'>", "global_work_size = {64 x 2}"})
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    size_t global[] = {64, 2};
    if (faulty)
        EXPECT(BLAME(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL)) == -5);
}

SCENARIO(vendor_code, .rule = "driver/error", .driver = "error=clCreateImage:-1121",
         .says = {"CL_CONTEXT_TERMINATED_KHR", "flags = CL_MEM_READ_ONLY", "{CL_RGBA, CL_FLOAT}", "4 x 2 x 0"})
{
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    if (faulty)
        EXPECT(!BLAME(clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL)));
}

SCENARIO(unknown_code, .rule = "driver/error", .driver = "error=clGetEventInfo:-4242",
         .says = {"an unknown error (-4242)", "param_name = CL_EVENT_CONTEXT"})
{
    cl_event event = clCreateUserEvent(context, NULL);
    size_t size;
    if (faulty)
        EXPECT(BLAME(clGetEventInfo(event, CL_EVENT_CONTEXT, 0, NULL, &size)) == -4242);
    clSetUserEventStatus(event, CL_COMPLETE);
    clReleaseEvent(event);
}

SCENARIO(memory_runs_out, .rule = "driver/out-of-memory", .driver = "max_alloc=65536", .says = {"size = 65537"},
         .leaks = true)
{
    BLAME(clCreateBuffer(context, 0, faulty ? 65537 : BYTES, NULL, NULL));
}

static void CL_CALLBACK count_message(const char *message, const void *details, size_t size, void *count)
{
    (void)details, (void)size;
    *(int *)count += message != NULL;
}

SCENARIO(message_from_driver, .rule = "driver/message", .says = {"the driver says"}, .driver = "nvidia",
         .also = {"event/device-fault"}, .leaks = true)
{
    static int messages;
    context = BLAME(clCreateContext(NULL, 1, &device, count_message, &messages, NULL));
    cl_command_queue own = make_queue(0);
    LAUNCH(own, make_kernel(faulty ? "kernel void fault(void) {}" : "kernel void nothing(void) {}"));
    clFinish(own);
    EXPECT(messages == faulty);
}
