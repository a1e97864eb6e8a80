#include "dispatch/runtime/references.h"

#include "dispatch/areas.h"
#include "history/accesses.h"
#include "instrument/commands.h"
#include "validate/sync/failure.h"
#include "validate/sync/map.h"

/* Released queues with commands in flight that are looked at again whenever another is released. */
enum { QUEUES_REVISITED = 4 };

static void revisit(struct queue *queue, void *unused)
{
    (void)unused;
    if (!object_is_referenced(&queue->object))
        check_pending_commands(queue, COLLECT_QUICKLY);
}

/* The events that the layer holds must not keep a context alive that the application is done with. */
static void end_queue(struct queue *queue)
{
    struct context *context = queue->object.context;
    check_pending_commands(queue, object_is_referenced(&context->object) ? COLLECT_THOROUGHLY : COLLECT_FOR_GOOD);
    context_visit_queues(context, QUEUES_REVISITED, revisit, NULL);
}

static void give_up_if_released(struct queue *queue, void *unused)
{
    (void)unused;
    if (!object_is_referenced(&queue->object))
        check_pending_commands(queue, COLLECT_FOR_GOOD);
}

static void end_context(struct context *context)
{
    context_visit_queues(context, SIZE_MAX, give_up_if_released, NULL);
}

static void end_memory(struct call *call, struct memory *memory)
{
    check_released_unmapped(call, memory);
    /* That callback will tell the application that the commands which use the object are complete. */
    if (memory->has_destructor)
        history_forget(memory->root);
}

static bool end_event(struct call *call, struct event *event)
{
    if (event->is_user_event && !event->is_set)
        check_abandonment(call, event);
    enum owner shared = OWNER_SHARED;
    return !atomic_compare_exchange_strong(&event->owner, &shared, OWNER_PENDING_COMMAND);
}

/* The record is retired first, because the driver may reuse the address at once. */
bool prepare_release(struct call *call, void *handle, enum object_kind kind)
{
    struct object *object = check_released_handle(call, handle, kind);
    if (object && kind == OBJECT_QUEUE)
        queue_flush((struct queue *)object); /* every release does, not only the last */
    if (!object || !object_release(object))
        return true;
    STORE(object->released, call_site(call));
    bool is_forwarded = kind != OBJECT_EVENT || end_event(call, (struct event *)object);
    if (kind != OBJECT_EVENT)
        instrument_last_release(object);
    if (kind == OBJECT_MEMORY)
        end_memory(call, (struct memory *)object);
    else if (kind == OBJECT_QUEUE)
        end_queue((struct queue *)object);
    else if (kind == OBJECT_CONTEXT)
        end_context((struct context *)object);
    object_remove_dependent(object);
    return is_forwarded;
}

#define COUNTED_KINDS(X)                            \
    X(Device, cl_device_id, OBJECT_DEVICE)          \
    X(DeviceEXT, cl_device_id, OBJECT_DEVICE)       \
    X(Context, cl_context, OBJECT_CONTEXT)          \
    X(CommandQueue, cl_command_queue, OBJECT_QUEUE) \
    X(MemObject, cl_mem, OBJECT_MEMORY)             \
    X(Sampler, cl_sampler, OBJECT_SAMPLER)          \
    X(Program, cl_program, OBJECT_PROGRAM)          \
    X(Kernel, cl_kernel, OBJECT_KERNEL)             \
    X(Event, cl_event, OBJECT_EVENT)

#define DEFINE(Name, type, kind)                               \
    RETAIN(retain_##Name, clRetain##Name, type, kind, FORWARD) \
    RELEASE(release_##Name, clRelease##Name, type, kind, FORWARD)

COUNTED_KINDS(DEFINE)

void install_references(cl_icd_dispatch *table)
{
#define INSTALL(Name, type, kind)          \
    table->clRetain##Name = retain_##Name; \
    table->clRelease##Name = release_##Name;
    COUNTED_KINDS(INSTALL)
}
