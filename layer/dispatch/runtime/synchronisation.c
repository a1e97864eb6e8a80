/* Flushes, waits, markers and barriers. */
#include "dispatch/handlers.h"
#include "dispatch/wait.h"
#include "instrument/commands.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"
#include "validate/sync/stall.h"

void flush_queue(struct call *call, struct queue *queue)
{
    if (queue)
        queue_flush(queue);
    if (forward(call) != CL_SUCCESS)
        explain_by_failure(call);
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

void finish_queue(struct call *call, struct queue *queue)
{
    struct moment moment = {0};
    struct watch watch;
    if (queue) {
        object_add_dependent(&queue->object); /* another thread may release it meanwhile */
        moment = queue_so_far(queue);
        instrument_before_wait(queue);
        queue_flush(queue);
    }
    watch_begin(&watch, call, &moment);
    forward(call);
    conclude_wait(call, &watch, &moment);
    if (queue) {
        check_pending_commands(queue, COLLECT_THOROUGHLY);
        instrument_after_wait(queue);
        call_conclude(call);
        object_remove_dependent(&queue->object);
    }
}

/* The queues of the events of one wait, each with the wait as a dependent. Failures on further ones are found later. */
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

void wait_for_events(struct call *call, cl_uint count, const cl_event *handles)
{
    struct moment moment = {0};
    struct queue_set set = {0};
    struct watch watch;
    bool has_events = check_list(call, "event_list", handles, count, sizeof(cl_event), LIST_REQUIRED);
    for (cl_uint i = 0; has_events && i < count; i++) {
        struct event *event = check_handle(call, "an entry of event_list", handles[i], OBJECT_EVENT);
        if (!event)
            continue;
        clock_add_moment(&moment.after, &event->moment);
        if (event_queue(event))
            add_queue(&set, event_queue(event));
    }
    watch_begin(&watch, call, &moment);
    if (forward(call) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        explain_failed_events(call, count, handles);
    conclude_wait(call, &watch, &moment);
    call_conclude(call);
    for (size_t i = 0; i < set.count; i++) {
        check_pending_commands(set.queues[i], COLLECT_QUICKLY);
        instrument_after_wait(set.queues[i]);
        object_remove_dependent(&set.queues[i]->object);
    }
}

void enqueue_synchronisation(struct command *command, enum command_role role)
{
    command->role = role;
    command_submit(command);
}

void enqueue_marker(struct command *command)
{
    command->has_no_event = !check_not_null(&command->call, "event", command->event);
    enqueue_synchronisation(command, ROLE_MARKER);
}

void enqueue_wait_for_events(struct command *command)
{
    command->invalid_wait = CL_INVALID_EVENT;
    if (!command->wait_count && !command->wait_list)
        check_not_null(&command->call, "event_list", NULL);
    enqueue_synchronisation(command, ROLE_BARRIER);
}
