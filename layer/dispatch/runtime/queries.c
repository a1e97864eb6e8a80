/* The clGet*Info functions that tell the layer nothing, and whose answers it leaves alone. */
#include "instrument/queries.h"
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/query.h"
#include "objects/kernel.h"
#include "source/binaries.h"
#include "validate/api/build_failure.h"
#include "validate/api/range.h"
#include "validate/launch/argument.h"
#include "validate/sync/failure.h"

#define SIMPLE_QUERY(name, function, type, handle, first, last, check) \
    static cl_int CL_API_CALL name(type handle, QUERY_PARAMETERS)      \
    {                                                                  \
        struct call call = CALL(function);                             \
        check;                                                         \
        FORWARD_QUERY(&call, function, first, last, handle);           \
        return call_end(&call);                                        \
    }

/* The ranges reach past the names of today, to where those of the next function begin. */
SIMPLE_QUERY(get_platform_info, clGetPlatformInfo, cl_platform_id, platform, CL_PLATFORM_PROFILE, CL_DEVICE_TYPE - 1,
             if (platform) CHECK(&call, platform))
SIMPLE_QUERY(get_device_info, clGetDeviceInfo, cl_device_id, device, CL_DEVICE_TYPE, CL_CONTEXT_REFERENCE_COUNT - 1,
             CHECK(&call, device))
SIMPLE_QUERY(get_image_info, clGetImageInfo, cl_mem, image, CL_IMAGE_FORMAT, CL_PIPE_PACKET_SIZE - 1,
             check_memory(&call, "image", image, CL_MEM_OBJECT_IMAGE2D))
SIMPLE_QUERY(get_pipe_info, clGetPipeInfo, cl_mem, pipe, CL_PIPE_PACKET_SIZE, CL_ADDRESS_NONE - 1,
             check_memory(&call, "pipe", pipe, CL_MEM_OBJECT_PIPE))
SIMPLE_QUERY(get_sampler_info, clGetSamplerInfo, cl_sampler, sampler, CL_SAMPLER_REFERENCE_COUNT,
             CL_PROGRAM_REFERENCE_COUNT - 1, CHECK(&call, sampler))
SIMPLE_QUERY(get_kernel_info, clGetKernelInfo, cl_kernel, kernel, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_ATTRIBUTES,
             CHECK(&call, kernel))

/* The events that the layer holds count as references to their queue and context, so it lets go of them first. */
static cl_int CL_API_CALL get_context_info(cl_context context, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetContextInfo);
    struct context *record = CHECK(&call, context);
    if (record && param_name == CL_CONTEXT_REFERENCE_COUNT)
        check_context_pending_commands(record, COLLECT_THOROUGHLY);
    FORWARD_QUERY(&call, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, CL_CONTEXT_NUM_DEVICES, context);
    if (call.status == CL_SUCCESS && param_name == CL_CONTEXT_REFERENCE_COUNT)
        instrument_correct_reference_count((struct object *)record, param_value);
    return call_end(&call);
}

static cl_int CL_API_CALL get_queue_info(cl_command_queue command_queue, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetCommandQueueInfo);
    struct queue *queue = CHECK(&call, command_queue);
    if (queue && param_name == CL_QUEUE_REFERENCE_COUNT) {
        check_pending_commands(queue, COLLECT_THOROUGHLY);
        instrument_before_reference_count(&queue->object);
    }
    FORWARD_QUERY(&call, clGetCommandQueueInfo, CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES_ARRAY, command_queue);
    if (call.status == CL_SUCCESS && param_name == CL_QUEUE_REFERENCE_COUNT)
        instrument_correct_reference_count((struct object *)queue, param_value);
    if (param_name == CL_QUEUE_SIZE && call_failed_with(&call, CL_INVALID_COMMAND_QUEUE))
        REPORT(&call, RULE_PARAM_QUERY_NAME, "only a queue on the device has a CL_QUEUE_SIZE");
    return call_end(&call);
}

static cl_int CL_API_CALL get_program_info(cl_program program, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetProgramInfo);
    struct program *record = CHECK(&call, program);
    FORWARD_QUERY(&call, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_BUILD_STATUS - 1, program);
    if (record && param_name == CL_PROGRAM_BINARIES && param_value && call.status == CL_SUCCESS && !call.is_invalid)
        remember_binaries(record, param_value, param_value_size / sizeof(unsigned char *));
    explain_missing_executable(&call, record);
    return call_end(&call);
}

static cl_int CL_API_CALL get_kernel_argument_info(cl_kernel kernel, cl_uint arg_index, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetKernelArgInfo);
    struct kernel *record = CHECK(&call, kernel);
    if (record && check_argument_index(&call, record, arg_index) && record->signature->program->withholds_argument_info)
        call_refuse(&call, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    FORWARD_QUERY(&call, clGetKernelArgInfo, CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_NAME, kernel, arg_index);
    call.explained |= call.status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return call_end(&call);
}

static void check_kernel_and_device(struct call *call, cl_kernel kernel, cl_device_id device)
{
    CHECK(call, kernel);
    if (device)
        check_device(call, "device", device);
}

static cl_int end_kernel_query(struct call *call, cl_device_id device)
{
    if (!device && call_failed_with(call, CL_INVALID_DEVICE))
        REPORT(call, RULE_HANDLE_NULL, "device of %s is NULL, but the kernel has more than one device", call->api);
    return call_end(call);
}

static cl_int CL_API_CALL get_work_group_info(cl_kernel kernel, cl_device_id device, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetKernelWorkGroupInfo);
    check_kernel_and_device(&call, kernel, device);
    FORWARD_QUERY(&call, clGetKernelWorkGroupInfo, CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_GLOBAL_WORK_SIZE, kernel,
                  device);
    return end_kernel_query(&call, device);
}

/* A device without sub-groups says so with CL_INVALID_OPERATION. */
#define SUB_GROUP_QUERY(name, function)                                                                                \
    static cl_int CL_API_CALL name(cl_kernel kernel, cl_device_id device, cl_uint param_name, size_t input_value_size, \
                                   const void *input_value, size_t param_value_size, void *param_value,                \
                                   size_t *param_value_size_ret)                                                       \
    {                                                                                                                  \
        struct call call = CALL(function);                                                                             \
        check_kernel_and_device(&call, kernel, device);                                                                \
        check_sub_group_query(&call, param_name, input_value_size, input_value, param_value_size, param_value);        \
        FORWARD(&call, function, kernel, device, param_name, input_value_size, input_value, param_value_size,          \
                param_value, param_value_size_ret);                                                                    \
        call.explained |= call.status == CL_INVALID_OPERATION;                                                         \
        return end_kernel_query(&call, device);                                                                        \
    }

SUB_GROUP_QUERY(get_sub_group_info, clGetKernelSubGroupInfo)
SUB_GROUP_QUERY(get_sub_group_info_khr, clGetKernelSubGroupInfoKHR)

void install_queries(cl_icd_dispatch *table)
{
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetImageInfo = get_image_info;
    table->clGetPipeInfo = get_pipe_info;
    table->clGetSamplerInfo = get_sampler_info;
    table->clGetKernelInfo = get_kernel_info;
    table->clGetContextInfo = get_context_info;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clGetProgramInfo = get_program_info;
    table->clGetKernelArgInfo = get_kernel_argument_info;
    table->clGetKernelWorkGroupInfo = get_work_group_info;
    table->clGetKernelSubGroupInfo = get_sub_group_info;
    table->clGetKernelSubGroupInfoKHR = get_sub_group_info_khr;
}
