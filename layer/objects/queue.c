/* Records of command queues. */
#include "objects/queue.h"

#include "driver/driver.h"

struct queue *queue_add(cl_command_queue handle, struct context *context, struct device *device, const char *api,
                        const struct site *site)
{
    cl_command_queue_properties properties = 0;
    if (!QUERY(properties, driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES))
        return NULL;
    struct queue *queue = object_add(OBJECT_QUEUE, handle, &context->object, api, site);
    if (!queue)
        return NULL;
    object_add_dependent(&device->object);
    queue->device = device;
    queue->properties = properties;
    queue->order = (struct order){.in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), .created = site};
    context_list_queue(context, queue);
    return queue;
}

void queue_dispose(struct object *object)
{
    struct queue *queue = (struct queue *)object;
    sleeping_lock_acquire(&queue->order_lock, LOCK_RANK_QUEUE_ORDER);
    order_close(&queue->order);
    sleeping_lock_release(&queue->order_lock);
    object_remove_dependent(&queue->device->object);
}

struct moment queue_issue(struct queue *queue, enum command_role role, bool has_wait_list, struct clock *waits)
{
    sleeping_lock_acquire(&queue->order_lock, LOCK_RANK_QUEUE_ORDER);
    struct moment moment = order_issue(&queue->order, role, has_wait_list, waits);
    sleeping_lock_release(&queue->order_lock);
    return moment;
}

struct moment queue_so_far(struct queue *queue)
{
    sleeping_lock_acquire(&queue->order_lock, LOCK_RANK_QUEUE_ORDER);
    struct moment moment = order_so_far(&queue->order);
    sleeping_lock_release(&queue->order_lock);
    return moment;
}

void queue_flush(struct queue *queue)
{
    sleeping_lock_acquire(&queue->order_lock, LOCK_RANK_QUEUE_ORDER);
    order_flush(&queue->order);
    sleeping_lock_release(&queue->order_lock);
}
