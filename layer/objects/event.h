/* Records of events and semaphores. */
#pragma once

#include "objects/object.h"
#include "order/clock.h"

struct queue;

/* A pending command watches the application's event without a reference of its own, which would cost time and show in
 * the reference count. If the application lets go first, its last release is put off until the pending command ends. */
enum owner { OWNER_APPLICATION, OWNER_SHARED, OWNER_PENDING_COMMAND };

struct event {
    struct object object; /* the parent is the queue, or else the context */
    struct moment moment;
    _Atomic(enum owner) owner;
    atomic_int failure; /* the negative status, once known */
    atomic_uint idle_polls, pollers_ticks;
    _Atomic uint64_t first_poll; /* in milliseconds */
    bool is_user_event;
    atomic_bool is_set;
    atomic_bool failure_reported;
};

static inline struct queue *event_queue(const struct event *event)
{
    struct object *parent = event->object.parent;
    return parent && parent->kind == OBJECT_QUEUE ? (struct queue *)parent : NULL;
}

void event_make_user_event(struct event *event);
void event_dispose(struct object *object);

struct semaphore {
    struct object object;
    bool is_signalled; /* under the lock, as is the next */
    struct moment signal;
};

void semaphore_dispose(struct object *object);
