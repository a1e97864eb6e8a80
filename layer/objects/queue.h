/* Records of command queues. */
#pragma once

#include "objects/context.h"
#include "objects/event.h"
#include "order/queue_order.h"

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
