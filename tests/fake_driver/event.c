/* Events, and the commands that only order others. */
#include "driver.h"

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

static void forget_callbacks(void *handle)
{
    for (struct callback *callback = ((cl_event)handle)->callbacks, *next; callback; callback = next) {
        next = callback->next;
        free(callback);
    }
}

cl_event clCreateUserEvent(cl_context context, cl_int *status)
{
    if (!is(context, CONTEXT))
        return refuse(status, CONTEXT);
    cl_event event = object_create(EVENT, sizeof *event, context, forget_callbacks, status);
    if (event) {
        event->command.type = CL_COMMAND_USER;
        event->status = CL_SUBMITTED;
    }
    return event;
}

/* Calls the callbacks that an ended event still has. */
void event_notify(cl_event event)
{
    lock();
    struct callback *callbacks = event->callbacks;
    event->callbacks = NULL;
    unlock();
    for (struct callback *callback = callbacks, *next; callback; callback = next) {
        next = callback->next;
        if (event->callback_status != NO_CALLBACK)
            ((event_callback)callback->function)(event, event->callback_status, callback->data);
        free(callback);
    }
}

cl_int clSetEventCallback(cl_event event, cl_int trigger, event_callback function, void *data)
{
    if (!is(event, EVENT))
        return EVENT;
    if (!function || trigger < CL_COMPLETE || trigger > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    if (trigger != CL_COMPLETE && event->status <= trigger) {
        function(event, trigger, data);
        return CL_SUCCESS;
    }
    hold(event);
    cl_int status = callback_add(&event->callbacks, (void (*)(void))function, data);
    if (event->status <= CL_COMPLETE)
        event_notify(event);
    drop(event);
    return status;
}

cl_int clGetEventInfo(cl_event event, QUERY)
{
    if (!is(event, EVENT))
        return EVENT;
    if (event->object.context->dead)
        return VENDOR_FAULT;
    const struct answer answers[] = {
        VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, event->object.references),
        VALUE(CL_EVENT_CONTEXT, cl_context, event->object.context),
        VALUE(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
        VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->command.type),
        VALUE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, event->status),
    };
    return REPLY(answers);
}

cl_int clGetEventProfilingInfo(cl_event event, QUERY)
{
    if (!is(event, EVENT))
        return EVENT;
    if (event->object.context->dead)
        return VENDOR_FAULT;
    if (event->status != CL_COMPLETE || !event->time)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return CL_INVALID_VALUE;
    const struct answer answers[] = {VALUE(name, cl_ulong, event->time + (name - CL_PROFILING_COMMAND_QUEUED))};
    return REPLY(answers);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAITS)
{
    return ENQUEUE(.type = CL_COMMAND_MARKER, .follows_all = wait_count == 0);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAITS)
{
    return ENQUEUE(.type = CL_COMMAND_BARRIER, .follows_all = wait_count == 0, .is_barrier = true);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    return count && events ? clEnqueueBarrierWithWaitList(queue, count, events, NULL) : CL_INVALID_VALUE;
}

static cl_int enqueue_semaphores(cl_command_queue queue, cl_command_type type, cl_uint count,
                                 const cl_semaphore_khr *semaphores, WAITS)
{
    struct command command = {.type = type};
    if (!semaphores || count == 0 || count > LENGTH(command.semaphores))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!is(semaphores[i], SEMAPHORE))
            return SEMAPHORE;
        command.semaphores[i] = semaphores[i];
    }
    return enqueue(queue, &command, wait_count, waits, event);
}

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                  const cl_semaphore_payload_khr *payloads, WAITS)
{
    return enqueue_semaphores(queue, CL_COMMAND_SEMAPHORE_WAIT_KHR, count, semaphores, wait_count, waits, event);
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                    const cl_semaphore_payload_khr *payloads, WAITS)
{
    return enqueue_semaphores(queue, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, count, semaphores, wait_count, waits, event);
}
