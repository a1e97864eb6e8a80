/* The kinds of object, and the counts that decide how long a record lives. */
#include "objects/object.h"

#include "objects/attachment.h"
#include "objects/context.h"
#include "objects/event.h"
#include "objects/kernel.h"
#include "objects/memory.h"
#include "objects/program.h"
#include "objects/queue.h"
#include "objects/registry.h"

#include <CL/cl_ext.h>

/* Not in every release of the headers. */
enum { INVALID_COMMAND_BUFFER = -1138, INVALID_SEMAPHORE = -1142 };

const struct kind_info kinds[OBJECT_KIND_COUNT] = {
    [OBJECT_PLATFORM] = {"platform", NULL, CL_INVALID_PLATFORM, sizeof(struct platform), NULL},
    [OBJECT_DEVICE] = {"device", "clReleaseDevice", CL_INVALID_DEVICE, sizeof(struct device), NULL},
    [OBJECT_CONTEXT] = {"context", "clReleaseContext", CL_INVALID_CONTEXT, sizeof(struct context), context_dispose},
    [OBJECT_QUEUE] = {"queue", "clReleaseCommandQueue", CL_INVALID_COMMAND_QUEUE, sizeof(struct queue), queue_dispose},
    [OBJECT_MEMORY] = {"memory object", "clReleaseMemObject", CL_INVALID_MEM_OBJECT, sizeof(struct memory),
                       memory_dispose},
    [OBJECT_SAMPLER] = {"sampler", "clReleaseSampler", CL_INVALID_SAMPLER, sizeof(struct object), NULL},
    [OBJECT_PROGRAM] = {"program", "clReleaseProgram", CL_INVALID_PROGRAM, sizeof(struct program), program_dispose},
    [OBJECT_KERNEL] = {"kernel", "clReleaseKernel", CL_INVALID_KERNEL, sizeof(struct kernel), kernel_dispose},
    [OBJECT_EVENT] = {"event", "clReleaseEvent", CL_INVALID_EVENT, sizeof(struct event), event_dispose},
    [OBJECT_SVM] = {"SVM allocation", "clSVMFree", CL_INVALID_VALUE, sizeof(struct memory), memory_dispose},
    [OBJECT_COMMAND_BUFFER] = {"command buffer", "clReleaseCommandBufferKHR", INVALID_COMMAND_BUFFER,
                               sizeof(struct object), NULL},
    [OBJECT_SEMAPHORE] = {"semaphore", "clReleaseSemaphoreKHR", INVALID_SEMAPHORE, sizeof(struct semaphore),
                          semaphore_dispose},
};

static struct disposal *disposals[OBJECT_KIND_COUNT];

void object_add_disposal(enum object_kind kind, struct disposal *disposal)
{
    disposal->next = disposals[kind];
    disposals[kind] = disposal;
}

void *object_add(enum object_kind kind, void *handle, struct object *parent, const char *api, const struct site *site)
{
    struct object *object = registry_take_record(kind, handle);
    if (!object)
        return NULL;
    object->parent = parent;
    object->context = kind == OBJECT_CONTEXT ? (struct context *)object : parent ? parent->context : NULL;
    object->api = api;
    object->created = site;
    object->generation = (uint16_t)process_generation;
    STORE(object->references, 1);
    STORE(object->dependents, 1);
    STORE(object->holds, 2);
    if (parent)
        object_add_dependent(parent);
    registry_insert(object, handle);
    return object;
}

const char *object_name(const struct object *object)
{
    bool is_memory = object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM;
    return is_memory ? memory_name((const struct memory *)object) : kinds[object->kind].name;
}

/* Adds `step` unless the count is zero. Returns what it was. */
static unsigned step_unless_zero(atomic_uint *count, int step)
{
    unsigned old = LOAD(*count);
    while (old && !atomic_compare_exchange_weak(count, &old, old + (unsigned)step))
        continue;
    return old;
}

void object_retain(struct object *object)
{
    if (!object->permanent && object->references++ == 0)
        object_add_dependent(object);
}

bool object_release(struct object *object)
{
    return !object->permanent && step_unless_zero(&object->references, -1) == 1;
}

void object_add_dependent(struct object *object)
{
    object->dependents++;
}

bool object_try_add_dependent(struct object *object)
{
    return step_unless_zero(&object->dependents, 1) > 0;
}

void object_remove_dependent(struct object *object)
{
    while (object && --object->dependents == 0) {
        struct object *parent = object->parent;
        for (const struct disposal *disposal = disposals[object->kind]; disposal; disposal = disposal->next)
            disposal->dispose(object);
        if (LOAD(object->attachments))
            attachments_dispose(object);
        if (kinds[object->kind].dispose)
            kinds[object->kind].dispose(object);
        object_drop(object);
        object = parent;
    }
}

void object_hold(struct object *object)
{
    if (object)
        object->holds++;
}

void object_drop(struct object *object)
{
    if (object && --object->holds == 0)
        registry_return_record(object);
}
