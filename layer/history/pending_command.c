/* Each queue's list of pending commands, and reading their statuses. */
#include "history/pending_command.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"

enum {
    FIRST_COLLECTION = 256,
    MAX_SPARE = 512,
    MAX_WITHOUT_EVENTS = 256, /* nothing tells when these end, so only the newest are kept */
    QUICK_LOOKAHEAD = 8,      /* commands of an out-of-order queue that a quick collection looks past */
    PATIENT_LOOKAHEAD = 64,
};

/* A list that is being taken apart or put together. */
struct chain {
    struct pending_command *first, *last;
    size_t count;
};

static void append(struct chain *chain, struct pending_command *pending_command)
{
    pending_command->next = NULL;
    *(chain->first ? &chain->last->next : &chain->first) = pending_command;
    chain->last = pending_command;
    chain->count++;
}

static struct pending_command *pop(struct chain *chain)
{
    struct pending_command *pending_command = chain->first;
    chain->first = pending_command->next;
    chain->count--;
    return pending_command;
}

static struct chain joined(struct chain front, struct chain back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct chain){front.first, back.last, front.count + back.count};
}

static void release_event_and_clock(struct pending_command *pending_command)
{
    if (UNLIKELY(pending_command->observer))
        pending_command->observer->end(pending_command->observer, pending_command->handle);
    bool is_ours = !pending_command->event ||
                   atomic_exchange(&pending_command->event->owner, OWNER_APPLICATION) == OWNER_PENDING_COMMAND;
    if (pending_command->handle && is_ours)
        driver.clReleaseEvent(pending_command->handle);
    if (pending_command->event)
        object_drop(&pending_command->event->object);
    moment_drop(&pending_command->moment);
}

void pending_commands_free(struct pending_command *list)
{
    for (struct pending_command *next; list; list = next) {
        next = list->next;
        release_event_and_clock(list);
        free(list);
    }
}

void pending_commands_expect_callback(struct queue *queue)
{
    if (queue)
        STORE(queue->pending_commands.has_callbacks, true);
}

bool pending_command_is_cleared(const struct pending_commands *pending_commands,
                                const struct pending_command *pending_command)
{
    return !pending_command->handle && !LOAD(pending_commands->has_callbacks) &&
           stamp_is_complete(pending_command->moment.stamp);
}

static struct pending_command *take_record(struct pending_commands *pending_commands)
{
    struct pending_command *pending_command = pending_commands->first;
    if (pending_command && !pending_command->handle && !pending_command->event &&
        (pending_commands->count >= MAX_WITHOUT_EVENTS ||
         pending_command_is_cleared(pending_commands, pending_command))) {
        pending_commands->first = pending_command->next;
        pending_commands->count--;
        moment_drop(&pending_command->moment);
        return pending_command;
    }
    pending_command = pending_commands->spare;
    if (!pending_command)
        return allocate(1, sizeof *pending_command);
    pending_commands->spare = pending_command->next;
    pending_commands->spare_count--;
    return pending_command;
}

bool pending_commands_add(struct queue *queue, const struct pending_command *model)
{
    struct pending_commands *pending_commands = &queue->pending_commands;
    lock_acquire(&queue->object.lock);
    struct pending_command *pending_command = take_record(pending_commands);
    if (pending_command) {
        *pending_command = *model;
        if (!pending_command->upstream_failure && pending_commands->first && queue->order.in_order)
            pending_command->upstream_failure = pending_commands->last->upstream_failure;
        *(pending_commands->first ? &pending_commands->last->next : &pending_commands->first) = pending_command;
        pending_commands->last = pending_command;
        pending_commands->count++;
    }
    bool piled_up = pending_commands->count > size_max(pending_commands->collect_at, FIRST_COLLECTION);
    lock_release(&queue->object.lock);
    if (!pending_command) {
        struct pending_command unrecorded = *model;
        release_event_and_clock(&unrecorded);
    }
    return piled_up;
}

cl_int event_status(cl_event handle)
{
    cl_int status = CL_COMPLETE;
    cl_int error = driver.clGetEventInfo(handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    /* Running out of memory says nothing about the command. */
    return error == CL_SUCCESS ? status : error == CL_OUT_OF_HOST_MEMORY ? CL_COMPLETE : STATUS_CONTEXT_LOST;
}

static cl_int pending_command_status(const struct pending_command *pending_command)
{
    if (pending_command->handle)
        return event_status(pending_command->handle);
    return stamp_is_complete(pending_command->moment.stamp) ? CL_COMPLETE : CL_QUEUED;
}

/* Puts back what is still pending, in front of what other threads have added meanwhile. */
static void put_back(struct queue *queue, struct chain pending, struct chain ended)
{
    struct pending_commands *pending_commands = &queue->pending_commands;
    lock_acquire(&queue->object.lock);
    pending = joined(pending, (struct chain){pending_commands->first, pending_commands->last, pending_commands->count});
    pending_commands->first = pending.first;
    pending_commands->last = pending.last;
    pending_commands->count = pending.count;
    pending_commands->collect_at = 2 * pending.count;

    struct chain unwanted = ended;
    if (!object_is_referenced(&queue->object)) {
        unwanted = joined(ended, (struct chain){.first = pending_commands->spare});
        pending_commands->spare = NULL;
        pending_commands->spare_count = 0;
    } else if (ended.first && pending_commands->spare_count + ended.count <= MAX_SPARE) {
        ended.last->next = pending_commands->spare;
        pending_commands->spare = ended.first;
        pending_commands->spare_count += ended.count;
        unwanted = (struct chain){0};
    }
    lock_release(&queue->object.lock);
    while (unwanted.first)
        free(pop(&unwanted));
}

static size_t lookahead_for(const struct queue *queue, enum thoroughness thoroughness)
{
    if (thoroughness > COLLECT_PATIENTLY)
        return SIZE_MAX;
    return queue->order.in_order ? 1 : thoroughness == COLLECT_QUICKLY ? QUICK_LOOKAHEAD : PATIENT_LOOKAHEAD;
}

void pending_commands_collect(struct queue *queue, enum thoroughness thoroughness, struct pending_command **failed)
{
    struct pending_commands *pending_commands = &queue->pending_commands;
    lock_acquire(&queue->object.lock);
    struct chain rest = {pending_commands->first, pending_commands->last, pending_commands->count}, pending = {0},
                 ended = {0};
    size_t lookahead = lookahead_for(queue, thoroughness);
    pending_commands->first = NULL;
    pending_commands->count = 0;
    lock_release(&queue->object.lock);

    while (*failed)
        failed = &(*failed)->next;
    while (rest.first && pending.count < lookahead) {
        struct pending_command *pending_command = pop(&rest);
        pending_command->status = pending_command_status(pending_command);
        if (pending_command->status < 0) {
            pending_command->next = NULL;
            *failed = pending_command;
            failed = &pending_command->next;
        } else if (pending_command->status == CL_COMPLETE || thoroughness == COLLECT_FOR_GOOD) {
            release_event_and_clock(pending_command);
            append(&ended, pending_command);
        } else {
            append(&pending, pending_command);
        }
    }
    put_back(queue, joined(pending, rest), ended);
}

void pending_commands_visit(struct queue *queue, void (*visit)(struct pending_command *pending_command, void *data),
                            void *data)
{
    lock_acquire(&queue->object.lock);
    for (struct pending_command *pending_command = queue->pending_commands.first; pending_command;
         pending_command = pending_command->next)
        visit(pending_command, data);
    lock_release(&queue->object.lock);
}

size_t pending_commands_count(struct queue *queue, size_t *hidden_events)
{
    lock_acquire(&queue->object.lock);
    size_t count = queue->pending_commands.count;
    for (struct pending_command *pending_command = queue->pending_commands.first; hidden_events && pending_command;
         pending_command = pending_command->next)
        *hidden_events += pending_command->handle && !pending_command->event;
    lock_release(&queue->object.lock);
    return count;
}
