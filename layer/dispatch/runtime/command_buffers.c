/* cl_khr_command_buffer. The functions that record commands are left alone, because their parameters differ from one
 * revision of the extension to the next. So a command buffer has its place in the order, but no known accesses. */
#include "call/finding.h"
#include "dispatch/command.h"
#include "dispatch/extensions.h"
#include "dispatch/query.h"
#include "dispatch/runtime/references.h"
#include "driver/unseen_effects.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

#include <inttypes.h>

enum { COMMAND_BUFFER_FLAGS = 0x1293 };

/* Returns the first. */
static struct object *check_queues(struct call *call, cl_uint count, const cl_command_queue *queues,
                                   enum list_need need)
{
    struct object *first = NULL;
    bool has_queues = check_list(call, "queues", queues, count, sizeof(cl_command_queue), need);
    for (cl_uint i = count; has_queues && i-- > 0;)
        first = check_handle(call, "an entry of queues", queues[i], OBJECT_QUEUE);
    if (count > 1)
        unseen_effects_add(UNSEEN_ORDER);
    return first;
}

static void explain_creation(struct call *call, cl_uint queue_count, const struct property_list *list)
{
    explain_properties(call, list, COMMAND_BUFFER_FLAGS, COMMAND_BUFFER_FLAGS);
    cl_ulong flags = property_value(list, COMMAND_BUFFER_FLAGS, 0);
    if (queue_count > 1 && call_failed_with(call, CL_INVALID_VALUE))
        REPORT_NOT_OFFERED(call, "the driver does not take a command buffer for %u queues", queue_count);
    else if (flags && (call_failed_with(call, CL_INVALID_VALUE) || call_failed_with(call, CL_INVALID_PROPERTY)))
        REPORT_NOT_OFFERED(call, "the driver does not take the command buffer flags %#" PRIx64, (uint64_t)flags);
}

static void *CL_API_CALL wrap_clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue *queues,
                                                       const cl_properties *properties, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateCommandBufferKHR);
    struct object *queue = check_queues(&call, num_queues, queues, LIST_REQUIRED);
    struct property_list list = PROPERTY_LIST(properties);
    check_properties(&call, &list);
    FORWARD_CREATE_EXTENSION(&call, clCreateCommandBufferKHR, num_queues, queues, properties);
    explain_creation(&call, num_queues, &list);
    call_add_object(&call, OBJECT_COMMAND_BUFFER, queue);
    return call_end_create(&call, OBJECT_COMMAND_BUFFER, errcode_ret);
}

RETAIN(wrap_clRetainCommandBufferKHR, clRetainCommandBufferKHR, void *, OBJECT_COMMAND_BUFFER, FORWARD_EXTENSION)
RELEASE(wrap_clReleaseCommandBufferKHR, clReleaseCommandBufferKHR, void *, OBJECT_COMMAND_BUFFER, FORWARD_EXTENSION)

static cl_int CL_API_CALL wrap_clGetCommandBufferInfoKHR(void *command_buffer, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetCommandBufferInfoKHR);
    check_handle(&call, "command_buffer", command_buffer, OBJECT_COMMAND_BUFFER);
    FORWARD_EXTENSION_QUERY(&call, clGetCommandBufferInfoKHR, command_buffer);
    return call_end(&call);
}

static cl_int CL_API_CALL wrap_clFinalizeCommandBufferKHR(void *command_buffer)
{
    struct call call = CALL(clFinalizeCommandBufferKHR);
    check_handle(&call, "command_buffer", command_buffer, OBJECT_COMMAND_BUFFER);
    FORWARD_EXTENSION(&call, clFinalizeCommandBufferKHR, command_buffer);
    if (call_failed_with(&call, CL_INVALID_OPERATION))
        REPORT(&call, RULE_PARAM_COMMAND_BUFFER, "the command buffer has been finalized before");
    return call_end(&call);
}

static cl_int CL_API_CALL wrap_clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues,
                                                         void *command_buffer, WAIT_PARAMETERS)
{
    struct call call = CALL(clEnqueueCommandBufferKHR);
    struct object *record = check_handle(&call, "command_buffer", command_buffer, OBJECT_COMMAND_BUFFER);
    struct object *queue = check_queues(&call, num_queues, queues, LIST_OPTIONAL);
    if (!num_queues && record && record->parent && record->parent->kind == OBJECT_QUEUE)
        queue = record->parent;
    unseen_effects_add(UNSEEN_CONTENTS | (queue ? 0 : UNSEEN_ORDER));

    struct command command;
    command.call = call;
    command_begin_on(&command, (struct queue *)queue, CL_FALSE, WAIT_ARGUMENTS);
    command_validate(&command);
    FORWARD_EXTENSION(&command.call, clEnqueueCommandBufferKHR, num_queues, queues, command_buffer, num_waits, waits,
                      command.event);
    if (call_failed_with(&command.call, CL_INVALID_OPERATION))
        REPORT(&command.call, RULE_PARAM_COMMAND_BUFFER,
               "the command buffer has not been finalized, or is still running and is not for simultaneous use");
    else if (num_queues && call_failed_with(&command.call, CL_INVALID_VALUE))
        REPORT(&command.call, RULE_PARAM_LIST,
               "num_queues is %u, but the command buffer was created for another number", num_queues);
    return command_record(&command);
}

void wrap_command_buffers(void)
{
    WRAP(clCreateCommandBufferKHR);
    WRAP(clRetainCommandBufferKHR);
    WRAP(clReleaseCommandBufferKHR);
    WRAP(clGetCommandBufferInfoKHR);
    WRAP(clFinalizeCommandBufferKHR);
    WRAP(clEnqueueCommandBufferKHR);
}
