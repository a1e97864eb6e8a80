/* Records of contexts, and each one's list of queues. */
#include "objects/context.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "objects/queue.h"

static struct device **learn_devices(cl_context handle, size_t *count)
{
    size_t size = 0;
    if (driver.clGetContextInfo(handle, CL_CONTEXT_DEVICES, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    *count = size / sizeof(cl_device_id);
    cl_device_id *handles = allocate(*count, sizeof(cl_device_id));
    struct device **devices = allocate(*count, sizeof(struct device *));
    bool complete = *count && handles && devices &&
                    driver.clGetContextInfo(handle, CL_CONTEXT_DEVICES, size, handles, NULL) == CL_SUCCESS;
    for (size_t i = 0; complete && i < *count; i++)
        complete = (devices[i] = device_learn(handles[i])) != NULL;
    free(handles);
    if (complete)
        return devices;
    free(devices);
    return NULL;
}

struct context *context_add(cl_context handle, const char *api, const struct site *site)
{
    size_t count = 0;
    struct device **devices = learn_devices(handle, &count);
    struct context *context = devices ? object_add(OBJECT_CONTEXT, handle, NULL, api, site) : NULL;
    if (!context) {
        free(devices);
        return NULL;
    }
    context->devices = devices;
    context->device_count = count;
    context->platform = devices[0]->platform;
    context->loosest = devices[0]->limits;
    for (size_t i = 0; i < count; i++) {
        object_add_dependent(&devices[i]->object);
        limits_loosen(&context->loosest, &devices[i]->limits);
    }
    return context;
}

void context_dispose(struct object *object)
{
    struct context *context = (struct context *)object;
    while (context->queue_count)
        context_unlist_queue(context, context->queues[0]);
    for (size_t i = 0; i < context->device_count; i++)
        object_remove_dependent(&context->devices[i]->object);
    free(context->devices);
    free(context->queues);
    context->device_count = 0;
}

static const struct object *whole_of(const struct device *device)
{
    const struct object *whole = &device->object;
    while (whole->parent)
        whole = whole->parent;
    return whole;
}

bool context_has_device(const struct context *context, const struct device *device)
{
    for (size_t i = 0; i < context->device_count; i++) {
        if (whole_of(context->devices[i]) == whole_of(device))
            return true;
    }
    return false;
}

uint64_t context_device_bit(const struct context *context, cl_device_id device)
{
    for (size_t i = 0; i < size_min(context->device_count, 64); i++) {
        if (LOAD(context->devices[i]->object.handle) == device)
            return 1ULL << i;
    }
    return ALL_DEVICES;
}

void context_list_queue(struct context *context, struct queue *queue)
{
    lock_acquire(&context->object.lock);
    struct queue **queues =
        reserve(context->queues, &context->queue_capacity, context->queue_count + 1, sizeof(struct queue *));
    if (queues) {
        object_hold(&queue->object);
        context->queues = queues;
        queue->place_in_context = context->queue_count;
        queues[context->queue_count++] = queue;
    }
    lock_release(&context->object.lock);
}

void context_unlist_queue(struct context *context, struct queue *queue)
{
    lock_acquire(&context->object.lock);
    size_t place = queue->place_in_context;
    bool listed = place < context->queue_count && context->queues[place] == queue;
    if (listed) {
        context->queues[place] = context->queues[--context->queue_count];
        context->queues[place]->place_in_context = place;
    }
    lock_release(&context->object.lock);
    if (listed)
        object_drop(&queue->object);
}

void context_visit_queues(struct context *context, size_t limit, void (*visit)(struct queue *queue, void *data),
                          void *data)
{
    lock_acquire(&context->object.lock);
    size_t count = size_min(limit, context->queue_count);
    struct queue **queues = allocate(count, sizeof(struct queue *));
    for (size_t i = 0; queues && i < count; i++) {
        queues[i] = context->queues[context->next_to_visit++ % context->queue_count];
        object_hold(&queues[i]->object);
    }
    lock_release(&context->object.lock);

    for (size_t i = 0; queues && i < count; i++) {
        visit(queues[i], data);
        object_drop(&queues[i]->object);
    }
    free(queues);
}
