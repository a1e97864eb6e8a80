/* Adds profiling to a queue's properties, and remembers what the application had asked for. */
#include "trace/timeline/profiling.h"

#include "base/allocate.h"
#include "objects/attachment.h"

#include <string.h>

struct added_profiling {
    struct attachment attachment;
    cl_queue_properties *list;
    size_t size; /* 0 if there was no list */
};

static void free_list(struct attachment *attachment, struct object *queue)
{
    (void)queue;
    free(((struct added_profiling *)attachment)->list);
}

static const struct attachment_kind added_kind = {sizeof(struct added_profiling), free_list};

cl_queue_properties *profiling_add_property(const cl_queue_properties *properties, size_t count)
{
    cl_queue_properties *list = allocate(2 * count + 3, sizeof *list);
    if (!list)
        return NULL;
    if (count)
        memcpy(list, properties, 2 * count * sizeof *list);
    cl_queue_properties *pair = list;
    while (*pair && *pair != CL_QUEUE_PROPERTIES)
        pair += 2;
    pair[0] = CL_QUEUE_PROPERTIES;
    pair[1] |= CL_QUEUE_PROFILING_ENABLE;
    return list;
}

void profiling_hide(struct queue *queue, const cl_queue_properties *properties, size_t count)
{
    struct added_profiling *added = queue ? attachment_get(&queue->object, &added_kind) : NULL;
    if (!added)
        return;
    queue->properties &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    size_t size = (2 * count + 1) * sizeof *properties;
    if (properties && (added->list = duplicate(properties, size)))
        added->size = size;
}

bool profiling_is_hidden(const struct queue *queue)
{
    return queue && attachment_find(&queue->object, &added_kind) &&
           !(LOAD(queue->properties) & CL_QUEUE_PROFILING_ENABLE);
}

const cl_queue_properties *profiling_original_list(const struct queue *queue, size_t *size)
{
    const struct added_profiling *added = queue ? attachment_find(&queue->object, &added_kind) : NULL;
    *size = added ? added->size : 0;
    static const cl_queue_properties none;
    return !added ? NULL : added->list ? added->list : &none;
}
