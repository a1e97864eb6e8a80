/* Creating queues, asking about them, and changing their properties. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "instrument/queries.h"
#include "validate/api/setup.h"
#include "validate/sync/failure.h"

static void record_queue(struct call *call, struct device *device, cl_command_queue_properties flags)
{
    /* There is one default queue on a device, and asking for it again retains it. */
    struct object *same = flags & CL_QUEUE_ON_DEVICE_DEFAULT ? registry_find(call->result) : NULL;
    if (same && same->kind == OBJECT_QUEUE && object_exists(same))
        object_retain(same);
    else if (call->result && call->context && device)
        call->created = (struct object *)queue_add(call->result, call->context, device, call->api, call_site(call));
    else if (call->result)
        unseen_effects_add_because(UNSEEN_OBJECTS, "an object could not be recorded");
    explain_queue_properties(call, device, flags);
}

void create_queue(struct call *call, struct device *device, cl_command_queue_properties flags)
{
    check_queue_properties(call, flags);
    forward(call);
    record_queue(call, device, flags);
}

void create_queue_with_properties(struct call *call, struct device *device, const cl_queue_properties *properties)
{
    struct property_list list = PROPERTY_LIST(properties);
    list.has_only_pairs = true;
    check_properties(call, &list);
    cl_command_queue_properties flags = property_value(&list, CL_QUEUE_PROPERTIES, 0);
    check_queue_properties(call, flags);
    check_queue_size(call, device, flags, property_value(&list, CL_QUEUE_SIZE, 0));
    forward(call);
    explain_properties(call, &list, CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE);
    record_queue(call, device, flags);
}

void get_queue_info(struct call *call, struct queue *queue, cl_uint name, void *answer)
{
    /* The events that the layer holds count as references, so it lets go of those that it can. */
    if (queue && name == CL_QUEUE_REFERENCE_COUNT) {
        check_pending_commands(queue, COLLECT_PATIENTLY);
        instrument_before_reference_count(&queue->object);
    }
    if (forward_query(call, CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES_ARRAY) == CL_SUCCESS &&
        name == CL_QUEUE_REFERENCE_COUNT)
        instrument_correct_reference_count((struct object *)queue, answer);
    if (name == CL_QUEUE_SIZE && call_failed_with(call, CL_INVALID_COMMAND_QUEUE))
        REPORT(call, RULE_PARAM_QUERY_NAME, "only a queue on the device has a CL_QUEUE_SIZE");
}

void set_queue_property(struct call *call, struct queue *queue, cl_command_queue_properties flags, bool enable)
{
    if (forward(call) == CL_SUCCESS && queue) {
        queue->properties = enable ? queue->properties | flags : queue->properties & ~flags;
        if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            unseen_effects_add_because(UNSEEN_ORDER, "the program changes the order of a queue that is in use");
            queue->object.context->may_stall = true;
        }
    }
    explain_queue_properties(call, NULL, flags);
    explain_unsupported(call, "queues whose properties can change");
}

void set_default_device_queue(struct call *call, const struct device *device, cl_command_queue handle)
{
    check_device_queue(call, device, handle);
    forward_optional(call, "replaceable default queues");
}
