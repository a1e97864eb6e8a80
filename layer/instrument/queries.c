/* Corrects the driver's answers about events and reference counts. */
#include "instrument/queries.h"

#include "driver/driver.h"
#include "history/pending_command.h"
#include "instrument/batch.h"
#include "instrument/guard/padding.h"
#include "instrument/hidden_references.h"
#include "objects/attachment.h"

#include <string.h>

struct launch_event {
    struct attachment attachment;
    cl_event handle; /* retained */
};

static void release_launch_event(struct attachment *attachment, struct object *event)
{
    driver.clReleaseEvent(((struct launch_event *)attachment)->handle);
    hidden_references_add(event->parent, -1);
}

static const struct attachment_kind kind = {sizeof(struct launch_event), release_launch_event};

void instrument_set_launch_event(struct event *event, cl_event launch)
{
    struct launch_event *attached = attachment_get(&event->object, &kind);
    if (!attached)
        return;
    driver.clRetainEvent(launch);
    attached->handle = launch;
    hidden_references_add(event->object.parent, 1);
}

cl_event instrument_launch_event(const struct event *event)
{
    const struct launch_event *attached = event ? attachment_find(&event->object, &kind) : NULL;
    return attached ? attached->handle : NULL;
}

cl_event instrument_event_to_ask(const struct event *event, cl_event handle, cl_event_info name)
{
    cl_event launch = name == CL_EVENT_COMMAND_TYPE ? instrument_launch_event(event) : NULL;
    return launch ? launch : handle;
}

/* Times tell that a command is complete, so there are none before its check is. */
cl_event instrument_event_to_profile(const struct event *event, cl_event handle)
{
    cl_event launch = instrument_launch_event(event);
    return launch && event_status(handle) <= CL_COMPLETE ? launch : handle;
}

/* The application's memory for an answer need not be aligned, so it is copied here and below. */
cl_int instrument_correct_status(const struct event *event, void *value)
{
    cl_event launch = instrument_launch_event(event);
    cl_int status, launch_status = launch ? event_status(launch) : CL_COMPLETE;
    memcpy(&status, value, sizeof status);
    if (launch_status != CL_COMPLETE)
        status = launch_status;
    else if (launch && status > CL_COMPLETE)
        status = CL_RUNNING;
    memcpy(value, &status, sizeof status);
    return status;
}

void instrument_before_reference_count(struct object *object)
{
    if (object->kind == OBJECT_QUEUE)
        batches_trim((struct queue *)object);
}

/* The application holds the check's event, but PoCL's own references, one for each buffer that a command was the last
 * to use, go to the launch's. Of that one the layer has a single reference. */
static cl_uint references_to_launch(const struct event *event, cl_event launch)
{
    cl_uint count = 1;
    (void)QUERY(count, driver.clGetEventInfo, launch, CL_EVENT_REFERENCE_COUNT);
    return count - 1 + LOAD(event->object.references);
}

void instrument_correct_reference_count(const struct object *object, void *value)
{
    if (!object || !value)
        return;
    const struct event *event = object->kind == OBJECT_EVENT ? (const struct event *)object : NULL;
    cl_event launch = instrument_launch_event(event);
    cl_uint count, hidden = event && event->is_set ? 0 : hidden_references(object);
    memcpy(&count, value, sizeof count);
    if (launch && guards_are_on_host(object->context))
        count = references_to_launch(event, launch);
    /* Not every driver counts children and commands. */
    if (count >= LOAD(object->references) + hidden)
        count -= hidden;
    memcpy(value, &count, sizeof count);
}
