/* Flushes, waits, markers and barriers. */
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "dispatch/wait.h"
#include "instrument/commands.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"
#include "validate/sync/stall.h"

static cl_int CL_API_CALL flush(cl_command_queue command_queue)
{
    struct call call = CALL(clFlush);
    struct queue *queue = CHECK(&call, command_queue);
    if (queue)
        queue_flush(queue);
    if (FORWARD(&call, clFlush, command_queue) != CL_SUCCESS)
        explain_by_failure(&call);
    return call_end(&call);
}

static void conclude_wait(struct call *call, struct watch *watch, struct moment *moment)
{
    watch_end(watch);
    if (call->status == CL_SUCCESS) {
        end_wait(call, moment, NULL);
    } else {
        explain_by_failure(call);
        end_wait_in_failure(call, moment);
    }
    moment_drop(moment);
}

static cl_int CL_API_CALL finish(cl_command_queue command_queue)
{
    struct call call = CALL(clFinish);
    struct queue *queue = CHECK(&call, command_queue);
    struct moment moment = {0};
    struct watch watch;
    if (queue) {
        object_add_dependent(&queue->object);
        moment = queue_so_far(queue);
        instrument_before_wait(queue);
        queue_flush(queue);
    }
    watch_begin(&watch, &call, &moment);
    FORWARD(&call, clFinish, command_queue);
    conclude_wait(&call, &watch, &moment);
    if (queue) {
        check_pending_commands(queue, COLLECT_THOROUGHLY);
        instrument_after_wait(queue);
    }
    cl_int status = call_end(&call);
    object_remove_dependent((struct object *)queue);
    return status;
}

/* The queues of the events of one wait, each kept. Failures on further ones are found later. */
struct queue_set {
    struct queue *queues[8];
    size_t count;
};

static void add_queue(struct queue_set *set, struct queue *queue)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->queues[i] == queue)
            return;
    }
    instrument_before_wait(queue);
    queue_flush(queue);
    if (set->count < LENGTH(set->queues)) {
        object_add_dependent(&queue->object);
        set->queues[set->count++] = queue;
    }
}

static cl_int CL_API_CALL wait_for_events(cl_uint num_events, const cl_event *event_list)
{
    struct call call = CALL(clWaitForEvents);
    struct moment moment = {0};
    struct queue_set set = {0};
    struct watch watch;
    bool has_events = check_list(&call, "event_list", event_list, num_events, sizeof(cl_event), LIST_REQUIRED);
    for (cl_uint i = 0; has_events && i < num_events; i++) {
        struct event *event = check_handle(&call, "an entry of event_list", event_list[i], OBJECT_EVENT);
        if (!event)
            continue;
        clock_add_moment(&moment.after, &event->moment);
        if (event_queue(event))
            add_queue(&set, event_queue(event));
    }
    watch_begin(&watch, &call, &moment);
    if (FORWARD(&call, clWaitForEvents, num_events, event_list) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        explain_failed_events(&call, num_events, event_list);
    conclude_wait(&call, &watch, &moment);
    cl_int status = call_end(&call);
    for (size_t i = 0; i < set.count; i++) {
        check_pending_commands(set.queues[i], COLLECT_QUICKLY);
        instrument_after_wait(set.queues[i]);
        object_remove_dependent(&set.queues[i]->object);
    }
    errno = call.saved_errno;
    return status;
}

static void begin(struct command *command, struct call call, enum command_role role, cl_command_queue queue,
                  WAIT_PARAMETERS)
{
    command_begin(command, call, queue, CL_FALSE, WAIT_ARGUMENTS);
    command->role = role;
}

static cl_int CL_API_CALL enqueue_marker_with_wait_list(cl_command_queue queue, WAIT_PARAMETERS)
{
    struct command command;
    begin(&command, CALL(clEnqueueMarkerWithWaitList), ROLE_MARKER, queue, WAIT_ARGUMENTS);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueMarkerWithWaitList, queue, num_waits, waits, command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_barrier_with_wait_list(cl_command_queue queue, WAIT_PARAMETERS)
{
    struct command command;
    begin(&command, CALL(clEnqueueBarrierWithWaitList), ROLE_BARRIER, queue, WAIT_ARGUMENTS);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueBarrierWithWaitList, queue, num_waits, waits, command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_marker(cl_command_queue queue, cl_event *event)
{
    struct command command;
    begin(&command, CALL(clEnqueueMarker), ROLE_MARKER, queue, 0, NULL, event);
    command.has_no_event = !check_not_null(&command.call, "event", event);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueMarker, queue, event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_barrier(cl_command_queue queue)
{
    struct command command;
    begin(&command, CALL(clEnqueueBarrier), ROLE_BARRIER, queue, 0, NULL, NULL);
    command.has_no_event = true;
    command_validate(&command);
    FORWARD(&command.call, clEnqueueBarrier, queue);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_wait_for_events(cl_command_queue queue, cl_uint num_events,
                                                  const cl_event *event_list)
{
    struct command command;
    begin(&command, CALL(clEnqueueWaitForEvents), ROLE_BARRIER, queue, num_events, event_list, NULL);
    command.has_no_event = true;
    command.invalid_wait = CL_INVALID_EVENT;
    if (!num_events && !event_list)
        check_not_null(&command.call, "event_list", event_list);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueWaitForEvents, queue, num_events, event_list);
    return command_record(&command);
}

void install_synchronisation(cl_icd_dispatch *table)
{
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clEnqueueMarkerWithWaitList = enqueue_marker_with_wait_list;
    table->clEnqueueBarrierWithWaitList = enqueue_barrier_with_wait_list;
    table->clEnqueueMarker = enqueue_marker;
    table->clEnqueueBarrier = enqueue_barrier;
    table->clEnqueueWaitForEvents = enqueue_wait_for_events;
}
