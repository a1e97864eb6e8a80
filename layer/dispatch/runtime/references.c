/* Retaining and releasing every kind of object, and the callbacks that announce an object's end. */
#include "dispatch/callback.h"
#include "dispatch/handlers.h"
#include "history/accesses.h"
#include "instrument/commands.h"
#include "instrument/memory.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/sync/failure.h"
#include "validate/sync/map.h"

/* Released queues with commands in flight that are looked at again whenever another is released. */
enum { QUEUES_REVISITED = 4 };

void retain_object(struct call *call, void *record)
{
    if (forward(call) == CL_SUCCESS && record)
        object_retain(record);
}

static void collect_if_released(struct queue *queue, void *thoroughness)
{
    if (!object_is_referenced(&queue->object))
        check_pending_commands(queue, *(enum thoroughness *)thoroughness);
}

/* The events that the layer holds must not keep a context alive that the application is done with. */
static void end_queue(struct queue *queue)
{
    struct context *context = queue->object.context;
    check_pending_commands(queue, object_is_referenced(&context->object) ? COLLECT_THOROUGHLY : COLLECT_FOR_GOOD);
    context_visit_queues(context, QUEUES_REVISITED, collect_if_released, &(enum thoroughness){COLLECT_QUICKLY});
}

static void end_context(struct context *context)
{
    context_visit_queues(context, SIZE_MAX, collect_if_released, &(enum thoroughness){COLLECT_FOR_GOOD});
}

static void end_memory(struct call *call, struct memory *memory)
{
    check_released_unmapped(call, memory);
    /* That callback will tell the application that the commands which use the object are complete. */
    if (memory->has_destructor)
        history_forget(memory->root);
}

/* Returns false if a pending command still watches the event, and will release it. */
static bool end_event(struct call *call, struct event *event)
{
    if (event->is_user_event && !event->is_set)
        check_abandonment(call, event);
    enum owner shared = OWNER_SHARED;
    return !atomic_compare_exchange_strong(&event->owner, &shared, OWNER_PENDING_COMMAND);
}

/* After the application's last reference has gone. Returns whether the driver is to be told now. */
static bool end_object(struct call *call, struct object *object)
{
    STORE(object->released, call_site(call));
    if (object->kind == OBJECT_EVENT)
        return end_event(call, (struct event *)object);
    instrument_last_release(object);
    if (object->kind == OBJECT_MEMORY)
        end_memory(call, (struct memory *)object);
    else if (object->kind == OBJECT_QUEUE)
        end_queue((struct queue *)object);
    else if (object->kind == OBJECT_CONTEXT)
        end_context((struct context *)object);
    return true;
}

/* Returns the root of a sub-buffer or of an image on a buffer, with one more dependent, and otherwise NULL. */
static struct object *keep_root(struct object *object)
{
    struct object *root = object->kind == OBJECT_MEMORY ? &((struct memory *)object)->root->object : object;
    if (root == object)
        return NULL;
    object_add_dependent(root);
    return root;
}

/* The record is updated first, because the driver may reuse the address at once. A view's root is let go last: that
 * releases the sub-buffer of a padded buffer, and NVIDIA's driver crashes if a smaller one inside it still exists. */
void release_object(struct call *call, void *record)
{
    struct object *object = record, *root = NULL;
    bool tells_driver = true;
    if (object && object->kind == OBJECT_QUEUE)
        queue_flush(record); /* every release does, not only the last */
    if (object && object_release(object)) {
        tells_driver = end_object(call, object);
        root = keep_root(object);
        object_remove_dependent(object);
    }
    if (tells_driver)
        forward(call);
    object_remove_dependent(root);
}

/* These functions all take the object, the callback and its user data. `handle` is the object as the driver knows it.
 */
static cl_int forward_with_relay(struct call *call, const void *handle)
{
    const union api_value *given = call->arguments;
    check_not_null(call, "pfn_notify", (void *)given[1].function);
    struct relay relay =
        relay_prepare((void *)given[0].pointer, (object_callback)given[1].function, given[2].as_USER_DATA);
    struct sent_arguments sent = {
        call->row,
        {{.pointer = handle}, {.function = (any_function)relay.function}, {.as_USER_DATA = relay.user_data}}};
    if (forward_with(call, &sent) != CL_SUCCESS)
        relay_cancel(relay);
    return call->status;
}

void set_release_callback(struct call *call)
{
    forward_with_relay(call, call->arguments[0].pointer);
    explain_unsupported(call, "such callbacks");
}

void set_destructor_callback(struct call *call, struct memory *memory)
{
    if (forward_with_relay(call, instrument_real_buffer(memory, GIVEN(call, MEMORY))) == CL_SUCCESS && memory)
        memory->has_destructor = true;
}
