#include "state/flight.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "state/driver.h"
#include "state/queue.h"

enum {
    FIRST_COLLECTION = 256,
    MAX_SPARE = 512,
    MAX_WITHOUT_EVENTS = 256, /* nothing tells when these end, so only the newest are kept */
    PATIENCE = 8,             /* commands of an out-of-order queue that a quick collection looks past */
};

/* A list that is being taken apart or put together. */
struct chain {
    struct flight *first, *last;
    size_t count;
};

static void append(struct chain *chain, struct flight *flight)
{
    flight->next = NULL;
    *(chain->first ? &chain->last->next : &chain->first) = flight;
    chain->last = flight;
    chain->count++;
}

static struct flight *pop(struct chain *chain)
{
    struct flight *flight = chain->first;
    chain->first = flight->next;
    chain->count--;
    return flight;
}

static struct chain joined(struct chain front, struct chain back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct chain){front.first, back.last, front.count + back.count};
}

static void let_go(struct flight *flight)
{
    bool is_ours = !flight->event || atomic_exchange(&flight->event->custody, CUSTODY_APPLICATION) == CUSTODY_FLIGHT;
    if (flight->handle && is_ours)
        driver.clReleaseEvent(flight->handle);
    if (flight->event)
        object_unhold(&flight->event->object);
    moment_drop(&flight->moment);
}

void flights_free(struct flight *list)
{
    for (struct flight *next; list; list = next) {
        next = list->next;
        let_go(list);
        free(list);
    }
}

void flights_expect_callback(struct queue *queue)
{
    if (queue)
        STORE(queue->flights.has_callbacks, true);
}

bool flight_is_cleared(const struct flights *flights, const struct flight *flight)
{
    return !flight->handle && !LOAD(flights->has_callbacks) && stamp_is_complete(flight->moment.stamp);
}

static struct flight *take_record(struct flights *flights)
{
    struct flight *flight = flights->first;
    if (flight && !flight->handle && !flight->event &&
        (flights->count >= MAX_WITHOUT_EVENTS || flight_is_cleared(flights, flight))) {
        flights->first = flight->next;
        flights->count--;
        moment_drop(&flight->moment);
        return flight;
    }
    flight = flights->spare;
    if (!flight)
        return allocate(1, sizeof *flight);
    flights->spare = flight->next;
    flights->spare_count--;
    return flight;
}

bool flights_add(struct queue *queue, const struct flight *model)
{
    struct flights *flights = &queue->flights;
    lock_acquire(&queue->object.lock);
    struct flight *flight = take_record(flights);
    if (flight) {
        *flight = *model;
        if (!flight->excuse && flights->first && queue->order.in_order)
            flight->excuse = flights->last->excuse;
        *(flights->first ? &flights->last->next : &flights->first) = flight;
        flights->last = flight;
        flights->count++;
    }
    bool piled_up = flights->count > size_max(flights->collect_at, FIRST_COLLECTION);
    lock_release(&queue->object.lock);
    if (!flight) {
        struct flight unrecorded = *model;
        let_go(&unrecorded);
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

static cl_int flight_status(const struct flight *flight)
{
    if (flight->handle)
        return event_status(flight->handle);
    return stamp_is_complete(flight->moment.stamp) ? CL_COMPLETE : CL_QUEUED;
}

/* Puts back what is still pending, in front of what other threads have added meanwhile. */
static void put_back(struct queue *queue, struct chain pending, struct chain ended)
{
    struct flights *flights = &queue->flights;
    lock_acquire(&queue->object.lock);
    pending = joined(pending, (struct chain){flights->first, flights->last, flights->count});
    flights->first = pending.first;
    flights->last = pending.last;
    flights->count = pending.count;
    flights->collect_at = 2 * pending.count;

    struct chain unwanted = ended;
    if (!object_is_referenced(&queue->object)) {
        unwanted = joined(ended, (struct chain){.first = flights->spare});
        flights->spare = NULL;
        flights->spare_count = 0;
    } else if (ended.first && flights->spare_count + ended.count <= MAX_SPARE) {
        ended.last->next = flights->spare;
        flights->spare = ended.first;
        flights->spare_count += ended.count;
        unwanted = (struct chain){0};
    }
    lock_release(&queue->object.lock);
    while (unwanted.first)
        free(pop(&unwanted));
}

void flights_collect(struct queue *queue, enum thoroughness thoroughness, struct flight **failed)
{
    struct flights *flights = &queue->flights;
    lock_acquire(&queue->object.lock);
    struct chain rest = {flights->first, flights->last, flights->count}, pending = {0}, ended = {0};
    size_t patience = thoroughness != COLLECT_QUICKLY ? SIZE_MAX : queue->order.in_order ? 1 : PATIENCE;
    flights->first = NULL;
    flights->count = 0;
    lock_release(&queue->object.lock);

    while (*failed)
        failed = &(*failed)->next;
    while (rest.first && pending.count < patience) {
        struct flight *flight = pop(&rest);
        flight->status = flight_status(flight);
        if (flight->status < 0) {
            flight->next = NULL;
            *failed = flight;
            failed = &flight->next;
        } else if (flight->status == CL_COMPLETE || thoroughness == COLLECT_FOR_GOOD) {
            let_go(flight);
            append(&ended, flight);
        } else {
            append(&pending, flight);
        }
    }
    put_back(queue, joined(pending, rest), ended);
}

void flights_visit(struct queue *queue, void (*visit)(struct flight *flight, void *data), void *data)
{
    lock_acquire(&queue->object.lock);
    for (struct flight *flight = queue->flights.first; flight; flight = flight->next)
        visit(flight, data);
    lock_release(&queue->object.lock);
}

size_t flights_count(struct queue *queue, size_t *hidden_events)
{
    lock_acquire(&queue->object.lock);
    size_t count = queue->flights.count;
    for (struct flight *flight = queue->flights.first; hidden_events && flight; flight = flight->next)
        *hidden_events += flight->handle && !flight->event;
    lock_release(&queue->object.lock);
    return count;
}
