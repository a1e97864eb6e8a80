/* cl_khr_command_buffer. The layer does not see commands being recorded, so a command buffer has its place in the
 * order, but no known accesses. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "report/config/options.h"
#include "report/unchecked.h"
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
        unseen_effects_add_because(UNSEEN_ORDER, "a command buffer has several queues");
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

void create_command_buffer(struct call *call, cl_uint queue_count, const cl_command_queue *queues,
                           const cl_properties *properties)
{
    struct object *queue = check_queues(call, queue_count, queues, LIST_REQUIRED);
    struct property_list list = PROPERTY_LIST(properties);
    check_properties(call, &list);
    forward(call);
    explain_creation(call, queue_count, &list);
    call_add_object(call, OBJECT_COMMAND_BUFFER, queue);
}

void finalize_command_buffer(struct call *call)
{
    forward(call);
    if (call_failed_with(call, CL_INVALID_OPERATION))
        REPORT(call, RULE_PARAM_COMMAND_BUFFER, "the command buffer has been finalized before");
}

void enqueue_command_buffer(struct command *command, cl_uint queue_count, const cl_command_queue *queues,
                            const struct object *command_buffer)
{
    struct call *call = &command->call;
    struct object *queue = check_queues(call, queue_count, queues, LIST_OPTIONAL);
    if (!queue_count && command_buffer && command_buffer->parent && command_buffer->parent->kind == OBJECT_QUEUE)
        queue = command_buffer->parent;
    unseen_effects_add_because(UNSEEN_CONTENTS | (queue ? 0 : UNSEEN_ORDER), "the program runs a command buffer");
    static atomic_bool has_told;
    if (options.features.kernel_twins && !atomic_exchange(&has_told, true))
        report_unchecked("the inside of kernels", "they run in a command buffer", NULL);
    command->queue = (struct queue *)queue;
    command_submit(command);
    if (call_failed_with(call, CL_INVALID_OPERATION))
        REPORT(call, RULE_PARAM_COMMAND_BUFFER,
               "the command buffer has not been finalized, or is still running and is not for simultaneous use");
    else if (queue_count && call_failed_with(call, CL_INVALID_VALUE))
        REPORT(call, RULE_PARAM_LIST, "num_queues is %u, but the command buffer was created for another number",
               queue_count);
}
