/* Records of contexts. */
#pragma once

#include "objects/device.h"

struct queue;

struct context {
    struct object object;
    struct platform *platform;
    struct device **devices; /* kept */
    size_t device_count;
    struct limits loosest; /* of memory objects: what at least one device allows */

    /* Under the lock. Each is held, and stays after its release while it has commands in flight. */
    struct queue **queues;
    size_t queue_count, queue_capacity, next_to_visit;

    atomic_bool may_stall;          /* its commands may wait for something that their clocks do not show */
    atomic_bool has_failed_command; /* and that was reported */
    _Atomic cl_int cancelled_with;  /* the status of the last user event that terminated commands */
    atomic_bool is_lost;            /* a device fault has killed it, and that was reported */
};

/* NULL if memory has run out, or the driver does not tell the devices. */
struct context *context_add(cl_context handle, const char *api, const struct site *site);
void context_dispose(struct object *object);

/* Also true for a part of one of its devices, and the other way round: drivers differ on those. */
bool context_has_device(const struct context *context, const struct device *device);

/* Sets of a context's devices are bits. A device that has none, such as the 65th or a part of one, stands for all. */
#define ALL_DEVICES UINT64_MAX
uint64_t context_device_bit(const struct context *context, cl_device_id device);

void context_list_queue(struct context *context, struct queue *queue);
void context_unlist_queue(struct context *context, struct queue *queue);

/* Calls `visit`, with no lock held, for up to `limit` queues, carrying on where the last call stopped. */
void context_visit_queues(struct context *context, size_t limit, void (*visit)(struct queue *queue, void *data),
                          void *data);
