/* The parameters of devices, contexts, queues and samplers, wait lists, queries, and what a platform lacks. */
#include "validate/calls.h"

SCENARIO(devices_without_count, .rule = "param/list", .says = {"devices", "its count is 0"}, .leaks = true)
{
    BLAME(clCreateContext(NULL, faulty ? 0 : 1, &device, NULL, NULL, NULL));
}

SCENARIO(no_room_for_devices, .rule = "param/list", .says = {"room for 0"})
{
    cl_device_id found;
    EXPECT_ERROR(BLAME(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, faulty ? 0 : 1, &found, NULL)), CL_INVALID_VALUE);
}

SCENARIO(no_room_for_parts, .rule = "param/list", .says = {"2 parts", "room for 1"}, .driver = "plain", .leaks = true)
{
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[2];
    EXPECT_ERROR(BLAME(clCreateSubDevices(device, equally, faulty ? 1 : 2, parts, NULL)), CL_INVALID_VALUE);
}

SCENARIO(parts_too_large, .rule = "param/not-offered", .says = {"need 3 compute units", "has 2"}, .driver = "plain")
{
    cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 2, 1, 0, 0};
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_uint count;
    EXPECT_ERROR(BLAME(clCreateSubDevices(device, faulty ? counts : equally, 0, NULL, &count)), CL_INVALID_VALUE);
}

SCENARIO(wait_list_without_count, .rule = "param/wait-list", .says = {"its count is 0"}, .leaks = true)
{
    cl_event event;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    EXPECT_ERROR(BLAME(clEnqueueBarrierWithWaitList(queue, faulty ? 0 : 1, &event, NULL)), CL_INVALID_EVENT_WAIT_LIST);
    clFinish(queue);
}

/* The test driver lets this through. */
SCENARIO(bit_for_property, .rule = "param/properties", .says = {"0x2, where a name belongs"}, .driver = "plain",
         .leaks = true)
{
    cl_queue_properties bare[] = {CL_QUEUE_PROFILING_ENABLE, 0, 0};
    cl_queue_properties named[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    EXPECT(BLAME(clCreateCommandQueueWithProperties(context, device, faulty ? bare : named, NULL)));
}

SCENARIO(property_twice, .rule = "param/properties", .says = {"CL_CONTEXT_PLATFORM is given twice"}, .leaks = true)
{
    cl_context_properties value = (cl_context_properties)platform;
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, value, faulty ? CL_CONTEXT_PLATFORM : 0, value, 0};
    BLAME(clCreateContext(list, 1, &device, NULL, NULL, NULL));
}

SCENARIO(property_of_another_function, .rule = "param/properties", .says = {"CL_QUEUE_PROPERTIES"}, .leaks = true)
{
    cl_context_properties value = (cl_context_properties)platform;
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, value, faulty ? CL_QUEUE_PROPERTIES : 0, 1, 0};
    BLAME(clCreateContext(list, 1, &device, NULL, NULL, NULL));
}

SCENARIO(size_of_host_queue, .rule = "param/properties", .says = {"CL_QUEUE_SIZE needs"}, .driver = "plain",
         .leaks = true)
{
    cl_queue_properties list[] = {faulty ? CL_QUEUE_SIZE : 0, 4096, 0};
    BLAME(clCreateCommandQueueWithProperties(context, device, list, NULL));
}

SCENARIO(device_queue_missing, .rule = "param/not-offered", .says = {"CL_QUEUE_ON_DEVICE"}, .driver = "plain",
         .leaks = true)
{
    cl_queue_properties bits = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | (faulty ? CL_QUEUE_ON_DEVICE : 0);
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, 0};
    BLAME(clCreateCommandQueueWithProperties(context, device, list, NULL));
}

SCENARIO(host_queue_as_default, .rule = "handle/wrong-kind", .says = {"without CL_QUEUE_ON_DEVICE"}, .driver = "plain")
{
    if (faulty)
        BLAME(clSetDefaultDeviceCommandQueue(context, device, queue));
}

SCENARIO(no_default_queue_to_replace, .rule = "handle/null", .driver = "plain")
{
    if (faulty)
        EXPECT(BLAME(clSetDefaultDeviceCommandQueue(context, device, NULL)) == CL_INVALID_OPERATION);
}

SCENARIO(sampler_modes_swapped, .rule = "param/value", .says = {"addressing mode is CL_FILTER_LINEAR"}, .leaks = true)
{
    cl_uint modes[] = {CL_ADDRESS_CLAMP, CL_FILTER_LINEAR};
    BLAME(clCreateSampler(context, CL_FALSE, modes[faulty], modes[!faulty], NULL));
}

SCENARIO(no_device_type, .rule = "param/value", .says = {"device_type"})
{
    cl_uint count;
    BLAME(clGetDeviceIDs(platform, faulty ? 0 : CL_DEVICE_TYPE_ALL, 0, NULL, &count));
}

SCENARIO(error_code_for_user_data, .rule = "param/callback", .leaks = true)
{
    cl_int status;
    BLAME(clCreateContext(NULL, 1, &device, NULL, faulty ? &status : NULL, faulty ? NULL : &status));
}

SCENARIO(answer_too_narrow, .rule = "param/query-size", .says = {"CL_DEVICE_GLOBAL_MEM_SIZE has 8 bytes", "is 4"})
{
    cl_ulong bytes;
    cl_int status = BLAME(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, faulty ? 4 : 8, &bytes, NULL));
    EXPECT_ERROR(status, CL_INVALID_VALUE);
}

SCENARIO(string_without_its_zero, .rule = "param/query-size", .says = {"CL_PLATFORM_PROFILE"})
{
    char profile[64];
    size_t size;
    clGetPlatformInfo(platform, CL_PLATFORM_PROFILE, 0, NULL, &size);
    BLAME(clGetPlatformInfo(platform, CL_PLATFORM_PROFILE, size - faulty, profile, NULL));
}

SCENARIO(query_of_another_function, .rule = "param/query-name", .says = {"CL_DEVICE_NAME", "clGetPlatformInfo"})
{
    size_t size;
    cl_int status = BLAME(clGetPlatformInfo(platform, faulty ? CL_DEVICE_NAME : CL_PLATFORM_NAME, 0, NULL, &size));
    EXPECT_ERROR(status, CL_INVALID_VALUE);
}

SCENARIO(query_of_built_in_kernels, .rule = "param/query-name", .says = {"built-in kernels only"},
         .driver = "error=clGetKernelWorkGroupInfo:-30")
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    cl_uint name = faulty ? CL_KERNEL_GLOBAL_WORK_SIZE : CL_KERNEL_PRIVATE_MEM_SIZE;
    BLAME(clGetKernelWorkGroupInfo(kernel, device, name, 0, NULL, &(size_t){0}));
}

SCENARIO(sub_group_input_of_ints, .rule = "param/size", .says = {"input_value_size is 4"}, .driver = "plain")
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    cl_uint name = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
    size_t local = 64, size = faulty ? sizeof(int) : sizeof local, answer;
    BLAME(clGetKernelSubGroupInfo(kernel, device, name, size, &local, sizeof answer, &answer, NULL));
}

SCENARIO(probing_is_no_finding, .driver = "plain")
{
    cl_uint answer;
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &answer) == CL_DEVICE_NOT_FOUND);
    EXPECT(!clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL));
    EXPECT(clGetDeviceInfo(device, CL_DEVICE_WARP_SIZE_NV, sizeof answer, &answer, NULL) == CL_INVALID_VALUE);
    EXPECT(clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_EVENTS, sizeof answer, &answer, NULL) == CL_INVALID_VALUE);
    EXPECT(!clGetExtensionFunctionAddressForPlatform(platform, "clNothingOfTheKind"));
}

static cl_event fill(cl_command_queue on)
{
    cl_event event;
    cl_int zero = 0;
    EXPECT(clEnqueueFillBuffer(on, make_buffer(0, BYTES), &zero, sizeof zero, 0, BYTES, 0, NULL, &event) == CL_SUCCESS);
    return event;
}

SCENARIO(profiling_not_enabled, .rule = "param/profiling", .says = {"the queue was created here"}, .leaks = true)
{
    skip_on("rusticl", "the driver answers for any queue");
    cl_event event = fill(make_queue(faulty ? 0 : CL_QUEUE_PROFILING_ENABLE));
    cl_ulong end;
    clWaitForEvents(1, &event);
    cl_int status = BLAME(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    EXPECT_ERROR(status, CL_PROFILING_INFO_NOT_AVAILABLE);
}

/* The test driver has run the command at once, so only the missing wait gives it away. */
SCENARIO(profiling_without_wait, .rule = "param/profiling-too-early", .driver = "plain", .leaks = true)
{
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event event = fill(timed);
    cl_ulong end;
    EXPECT((faulty ? clFlush : clFinish)(timed) == CL_SUCCESS);
    EXPECT(BLAME(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL)) == CL_SUCCESS);
}

SCENARIO(profiling_after_later_command, .leaks = true)
{
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event first = fill(timed), second = fill(timed);
    cl_ulong end;
    clWaitForEvents(1, &second);
    EXPECT(clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS);
}

SCENARIO(function_too_new, .rule = "param/version", .says = {"needs OpenCL 2.0", "has 1.2"}, .driver = "version=1.2",
         .dangerous = true, .leaks = true)
{
    if (faulty)
        BLAME(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    else
        EXPECT(clCreateCommandQueue(context, device, 0, NULL));
}

/* The test driver aborts if the layer itself calls anything newer. */
SCENARIO(oldest_platform, .driver = "version=1.0")
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel kernel = make_fill_kernel(buffer, 0);
    EXPECT(LAUNCH(queue, kernel) == CL_SUCCESS && first_int(buffer) == 0);
}
