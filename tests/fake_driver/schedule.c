/* Decides when commands run, and how they fail. */
#include "driver.h"

struct list {
    cl_event first, last;
};

/* Commands that cannot run yet, oldest first. */
static struct list waiting;

static void append(struct list *list, cl_event event)
{
    event->next = NULL;
    *(list->last ? &list->last->next : &list->first) = event;
    list->last = event;
}

static bool is_in_order(cl_command_queue queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static bool is_ready(cl_event event)
{
    cl_command_queue queue = event->queue;
    const struct command *command = &event->command;
    bool ready = !event->stuck && !(is_in_order(queue) || command->follows_all ? queue->waiting : queue->barriers);
    for (cl_uint i = 0; i < event->wait_count; i++)
        ready &= event->waits[i]->status <= CL_COMPLETE;
    for (size_t i = 0; command->type == CL_COMMAND_SEMAPHORE_WAIT_KHR && i < LENGTH(command->semaphores); i++)
        ready &= !command->semaphores[i] || command->semaphores[i]->signalled;
    return ready;
}

static void skip(cl_event event)
{
    cl_int callback = settings.personality->dependent_callback;
    event->callback_status = callback == CAUSE ? event->failure : callback;
    event->status = settings.personality->dependent_status;
}

static void run(cl_event event)
{
    const struct command *command = &event->command;
    transfer_run(command);
    for (size_t i = 0; i < LENGTH(command->semaphores) && command->semaphores[i]; i++)
        command->semaphores[i]->signalled = command->type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
    if (command->faults)
        event->object.context->dead = true;
    if (event->queue->properties & CL_QUEUE_PROFILING_ENABLE)
        event->time = nanoseconds();
    event->failure = event->callback_status = command->outcome;
    event->status = command->outcome;
}

/* Ends the command if it can, and otherwise puts it at the back of the waiting list. */
static void advance(cl_event event, struct list *ended)
{
    cl_command_queue queue = event->queue;
    if (!event->failure)
        event->failure = queue->failure;
    if (!is_ready(event)) {
        queue->waiting++;
        queue->barriers += event->command.is_barrier;
        append(&waiting, event);
        return;
    }
    for (cl_uint i = 0; i < event->wait_count && !event->failure; i++)
        event->failure = event->waits[i]->failure;
    if (event->failure)
        skip(event);
    else
        run(event);
    if (is_in_order(queue))
        queue->failure = event->failure;
    append(ended, event);
}

static void advance_all(struct list *ended)
{
    cl_event last_ended;
    do {
        last_ended = ended->last;
        cl_event first = waiting.first;
        waiting = (struct list){0};
        for (cl_event event = first; event; event = event->next) {
            event->queue->waiting = event->queue->barriers = 0;
            event->queue->failure = CL_SUCCESS;
        }
        for (cl_event event = first, next; event; event = next) {
            next = event->next;
            advance(event, ended);
        }
    } while (ended->last != last_ended);
    announce_change();
}

/* Outside the lock, since callbacks and destructors call back in. */
static void retire(const struct list *ended)
{
    for (cl_event event = ended->first, next; event; event = next) {
        next = event->next;
        event_notify(event);
        for (cl_uint i = 0; i < event->wait_count; i++)
            drop(event->waits[i]);
        for (size_t i = 0; i < LENGTH(event->command.semaphores); i++)
            drop(event->command.semaphores[i]);
        drop(event->command.from.memory);
        drop(event->command.to.memory);
        drop(event);
    }
}

static cl_int check_events(cl_context context, cl_uint count, const cl_event *events, cl_int invalid)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!is(events[i], EVENT))
            return invalid;
        if (events[i]->object.context != (context ? context : events[0]->object.context))
            return CONTEXT;
    }
    return CL_SUCCESS;
}

static cl_int check_side(cl_command_queue queue, const struct side *side)
{
    return side->memory && side->memory->object.context != queue->object.context ? CONTEXT : side->error;
}

static cl_int check_command(cl_command_queue queue, const struct command *command, cl_uint count, const cl_event *waits)
{
    if (!is(queue, QUEUE))
        return QUEUE;
    if (!waits != !count)
        return CL_INVALID_EVENT_WAIT_LIST;
    cl_int status = check_side(queue, &command->from);
    if (status == CL_SUCCESS)
        status = check_side(queue, &command->to);
    return status ? status : check_events(queue->object.context, count, waits, CL_INVALID_EVENT_WAIT_LIST);
}

static void submit(cl_event event, cl_uint wait_count, const cl_event *waits)
{
    enum late_dependent late = settings.personality->late_dependent;
    struct list ended = {0};
    lock();
    for (cl_uint i = 0; i < wait_count; i++) {
        bool failed = waits[i]->status <= CL_COMPLETE && waits[i]->failure;
        event->stuck |= failed && late == LATE_HANGS;
        if (!failed || late != LATE_RUNS)
            event->waits[event->wait_count++] = hold(waits[i]);
    }
    event->queue->failure = CL_SUCCESS;
    advance(event, &ended);
    if (event->command.type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR)
        advance_all(&ended);
    unlock();
    retire(&ended);
}

/* The application learns of a fault at its next wait. */
static bool has_died(cl_context context)
{
    if (!context->dead)
        return false;
    if (context->notify && !atomic_exchange(&context->mourned, true))
        context->notify("CL_OUT_OF_RESOURCES error waiting for idle on Fake device 0.\n", NULL, 0,
                        context->notify_data);
    return true;
}

cl_int enqueue(cl_command_queue queue, const struct command *command, WAITS)
{
    cl_int status = check_command(queue, command, wait_count, waits);
    cl_event own = status ? NULL : object_create(EVENT, sizeof *own + wait_count * sizeof own, queue, NULL, &status);
    if (!own)
        return status;
    own->queue = queue;
    own->command = *command;
    own->status = CL_SUBMITTED;
    hold(command->from.memory);
    hold(command->to.memory);
    for (size_t i = 0; i < LENGTH(command->semaphores); i++)
        hold(command->semaphores[i]);
    submit(hold(own), wait_count, waits);
    if (command->blocking)
        status = clWaitForEvents(1, &own);
    if (event && status == CL_SUCCESS)
        *event = own;
    else
        drop(own);
    return status == VENDOR_FAULT ? CL_OUT_OF_RESOURCES : status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    cl_int status = count && events ? check_events(NULL, count, events, EVENT) : CL_INVALID_VALUE;
    if (status)
        return status;
    lock();
    for (cl_uint i = 0; i < count; i++) {
        while (events[i]->status > CL_COMPLETE && !settings.impatient)
            await_change();
        if (events[i]->status > CL_COMPLETE)
            status = CL_OUT_OF_HOST_MEMORY;
        else if (events[i]->failure && status == CL_SUCCESS)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    unlock();
    return has_died(events[0]->object.context) ? VENDOR_FAULT : status;
}

cl_int clFlush(cl_command_queue queue)
{
    return is(queue, QUEUE) ? CL_SUCCESS : QUEUE;
}

cl_int clFinish(cl_command_queue queue)
{
    if (!is(queue, QUEUE))
        return QUEUE;
    lock();
    while (queue->waiting && !settings.impatient)
        await_change();
    cl_int status = queue->waiting ? CL_OUT_OF_HOST_MEMORY : atomic_exchange(&queue->object.context->cancellation, 0);
    unlock();
    return has_died(queue->object.context) ? CL_INVALID_COMMAND_QUEUE : status;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    if (!is(event, EVENT) || event->command.type != CL_COMMAND_USER)
        return EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    struct list ended = {0};
    lock();
    if (event->status > CL_COMPLETE) {
        event->failure = event->callback_status = status;
        event->status = status;
        append(&ended, hold(event));
        advance_all(&ended);
        if (settings.personality->finish_reports_cancellation && status < 0 && ended.first != ended.last)
            event->object.context->cancellation = status;
    }
    unlock();
    retire(&ended);
    return ended.first ? CL_SUCCESS : CL_INVALID_OPERATION;
}
