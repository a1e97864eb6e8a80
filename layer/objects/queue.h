/* Records of command queues. */
#pragma once

#include "objects/context.h"
#include "objects/event.h"
#include "order/queue_order.h"

/* Level full: see instrument/guard/batch.h. The lists are under the queue's lock. */
struct batches {
    _Atomic(struct batch *) open, sealed;
    struct batch *spare;
    unsigned spare_count;
    atomic_bool were_used;
};

/* See history/pending_command.h. */
struct pending_commands {
    struct pending_command *first, *last, *spare;
    size_t count, spare_count, collect_at;
    atomic_bool has_callbacks;
};

struct queue {
    struct object object;
    struct device *device; /* kept */
    _Atomic cl_command_queue_properties properties;
    size_t place_in_context;
    atomic_bool is_behind; /* sync=1 gave up waiting for it */
    struct batches batches;
    atomic_uint hidden_children; /* events of level full, which may show in the reference count */

    struct sleeping_lock order_lock;
    struct order order;
    struct pending_commands pending_commands; /* under the lock */
};

struct queue *queue_add(cl_command_queue handle, struct context *context, struct device *device, const char *api,
                        const struct site *site);
void queue_dispose(struct object *object);

/* As in order/queue_order.h, taking the lock. */
struct moment queue_issue(struct queue *queue, enum command_role role, bool has_wait_list, struct clock *waits);
struct moment queue_so_far(struct queue *queue);
void queue_flush(struct queue *queue);

#include "history/pending_command.h"
