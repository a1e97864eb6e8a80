/* Creating queues, asking about them, and changing their properties. */
#include "base/allocate.h"
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "instrument/queries.h"
#include "report/config/options.h"
#include "trace/timeline/profiling.h"
#include "validate/api/setup.h"
#include "validate/sync/failure.h"

#include <string.h>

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

static bool needs_profiling_added(const struct call *call, cl_command_queue_properties flags)
{
    return options.timeline && !call->is_invalid && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

void create_queue(struct call *call, struct device *device, cl_command_queue_properties flags)
{
    check_queue_properties(call, flags);
    bool adds_profiling = needs_profiling_added(call, flags);
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, QUEUE_FLAGS) |= adds_profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    forward_with(call, &sent);
    record_queue(call, device, flags);
    if (adds_profiling)
        profiling_hide((struct queue *)call->created, NULL, 0);
}

void create_queue_with_properties(struct call *call, struct device *device, const cl_queue_properties *properties)
{
    struct property_list list = PROPERTY_LIST(properties);
    list.has_only_pairs = true;
    check_properties(call, &list);
    cl_command_queue_properties flags = property_value(&list, CL_QUEUE_PROPERTIES, 0);
    check_queue_properties(call, flags);
    check_queue_size(call, device, flags, property_value(&list, CL_QUEUE_SIZE, 0));
    cl_queue_properties *with_profiling =
        needs_profiling_added(call, flags) ? profiling_add_property(properties, list.count) : NULL;
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, PROPERTIES) = with_profiling ? with_profiling : properties;
    forward_with(call, &sent);
    explain_properties(call, &list, CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE);
    record_queue(call, device, flags);
    if (with_profiling)
        profiling_hide((struct queue *)call->created, properties, list.count);
    free(with_profiling);
}

/* The application's memory for an answer need not be aligned. */
static void remove_profiling_flag(void *answer)
{
    cl_command_queue_properties flags;
    memcpy(&flags, answer, sizeof flags);
    flags &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    memcpy(answer, &flags, sizeof flags);
}

void get_queue_info(struct call *call, struct queue *queue, cl_uint name, void *answer)
{
    size_t size = 0;
    const cl_queue_properties *list = name == CL_QUEUE_PROPERTIES_ARRAY ? profiling_original_list(queue, &size) : NULL;
    if (list && call->context->platform->version >= 300) {
        answer_query(call, list, size);
        return;
    }
    /* The events that the layer holds count as references, so it lets go of those that it can. */
    if (queue && name == CL_QUEUE_REFERENCE_COUNT) {
        check_pending_commands(queue, COLLECT_PATIENTLY);
        instrument_before_reference_count(&queue->object);
    }
    if (forward_query(call, CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES_ARRAY) == CL_SUCCESS &&
        name == CL_QUEUE_REFERENCE_COUNT)
        instrument_correct_reference_count((struct object *)queue, answer);
    if (name == CL_QUEUE_PROPERTIES && call->filled == sizeof(cl_bitfield) && profiling_is_hidden(queue))
        remove_profiling_flag(answer);
    if (name == CL_QUEUE_SIZE && call_failed_with(call, CL_INVALID_COMMAND_QUEUE))
        REPORT(call, RULE_PARAM_QUERY_NAME, "only a queue on the device has a CL_QUEUE_SIZE");
}

void set_queue_property(struct call *call, struct queue *queue, cl_command_queue_properties flags, bool enable)
{
    bool was_hidden = profiling_is_hidden(queue);
    bool keeps_profiling = options.timeline && !enable && (flags & CL_QUEUE_PROFILING_ENABLE);
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, QUEUE_FLAGS) ^= keeps_profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    if (forward_with(call, &sent) == CL_SUCCESS && queue) {
        if (was_hidden && GIVEN(call, QUEUE_FLAGS_RESULT))
            remove_profiling_flag(GIVEN(call, QUEUE_FLAGS_RESULT));
        if (keeps_profiling && !was_hidden)
            profiling_hide(queue, NULL, 0);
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
