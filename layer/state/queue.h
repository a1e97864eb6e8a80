#pragma once

#include "state/context.h"
#include "state/flight.h"
#include "state/order.h"

struct queue {
    struct object object;
    struct device *device; /* kept */
    _Atomic cl_command_queue_properties properties;
    size_t place_in_context;
    atomic_bool may_stall; /* it waits for a semaphore whose signal the layer has not seen */
    atomic_bool is_behind; /* sync=1 gave up waiting for it */

    /* Under the lock. */
    struct order order;
    struct flights flights;
};

struct queue *queue_add(cl_command_queue handle, struct context *context, struct device *device, const char *api,
                        const struct site *site);
void queue_dispose(struct object *object);

/* As in order.h, taking the lock. */
struct moment queue_issue(struct queue *queue, enum command_role role, bool has_wait_list, struct clock *waits);
struct moment queue_so_far(struct queue *queue);
void queue_flush(struct queue *queue);
