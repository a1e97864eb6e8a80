#include "instrument/guard/disguise.h"

#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/guard/guard.h"
#include "instrument/guard/padding.h"
#include "objects/queue.h"
#include "validate/api/memory_flags.h"

#include <string.h>

cl_mem real_buffer(const struct memory *memory, cl_mem handle)
{
    return memory && memory->guard && memory->guard->outer ? memory->guard->outer : handle;
}

cl_buffer_region real_region(const struct memory *memory, cl_buffer_region region)
{
    const struct guard *guard = memory->guard;
    bool is_inside = size_add(region.origin, region.size) <= memory->size;
    return (cl_buffer_region){size_add(region.origin, is_inside ? guard->front : guard->outer_size), region.size};
}

cl_mem memory_to_ask(const struct memory *memory, cl_mem handle, cl_mem_info name)
{
    bool is_as_created = name == CL_MEM_FLAGS || name == CL_MEM_PROPERTIES || name == CL_MEM_OFFSET ||
                         name == CL_MEM_ASSOCIATED_MEMOBJECT;
    return is_as_created ? real_buffer(memory, handle) : handle;
}

/* The application's memory for an answer need not be aligned. */
#define CORRECT(type, value, expression)       \
    do {                                       \
        type answer;                           \
        memcpy(&answer, value, sizeof answer); \
        answer = (expression);                 \
        memcpy(value, &answer, sizeof answer); \
    } while (0)

static cl_uint ask_outer(const struct guard *guard, cl_mem_info name)
{
    cl_uint count = 0;
    (void)QUERY(count, driver.clGetMemObjectInfo, guard->outer, name);
    return count;
}

/* On drivers that count sub-buffers, those of the application have gone to the outer buffer. */
static cl_uint references_to_outer(const struct guard *guard)
{
    cl_uint count = ask_outer(guard, CL_MEM_REFERENCE_COUNT);
    return count > guard->outer_references ? count - guard->outer_references : 0;
}

static cl_mem_flags flags_as_given(const struct memory *root, cl_mem_flags answer)
{
    if (!(answer & root->guard->added_flags))
        return answer;
    return (answer & ~(cl_mem_flags)HOST_POINTER) | (root->flags & HOST_POINTER);
}

void disguise_memory_info(const struct memory *memory, cl_mem_info name, void *value)
{
    const struct guard *guard = memory && value ? memory->root->guard : NULL;
    if (!guard)
        return;
    bool is_rebased = guard->outer && memory_is_sub_buffer(memory);
    if (name == CL_MEM_FLAGS)
        CORRECT(cl_mem_flags, value, flags_as_given(memory->root, answer));
    else if (name == CL_MEM_HOST_PTR && guard->added_flags)
        CORRECT(void *, value, NULL);
    else if (name == CL_MEM_USES_SVM_POINTER && guard->svm_block && memory->type == CL_MEM_OBJECT_BUFFER)
        CORRECT(cl_bool, value, CL_TRUE);
    else if (name == CL_MEM_OFFSET && is_rebased)
        CORRECT(size_t, value, memory->offset);
    else if (name == CL_MEM_ASSOCIATED_MEMOBJECT && is_rebased)
        CORRECT(cl_mem, value, guard->inner);
    else if (name == CL_MEM_REFERENCE_COUNT && guard->outer && memory == memory->root)
        CORRECT(cl_uint, value, answer - 1 + references_to_outer(guard));
    else if (name == CL_MEM_MAP_COUNT && guard->outer && memory == memory->root)
        CORRECT(cl_uint, value, answer ? answer : ask_outer(guard, name));
}

static void count_checks(struct pending_command *pending_command, void *count)
{
    *(cl_uint *)count += pending_command->hidden_commands;
}

static cl_uint count_hidden(struct object *object)
{
    if (object->kind == OBJECT_CONTEXT)
        return ((struct context *)object)->hidden_children;
    if (object->kind == OBJECT_EVENT)
        return ((struct event *)object)->is_set ? 0 : ((struct event *)object)->hidden_waiters;
    cl_uint count = ((struct queue *)object)->hidden_children;
    pending_commands_visit((struct queue *)object, count_checks, &count);
    return count;
}

/* The application holds the check's event, but PoCL's own references, one for each buffer that a command was the last
 * to use, go to the launch's. Of that one the layer has a single reference. */
static cl_uint references_to_launch(const struct event *event)
{
    cl_uint count = 1;
    (void)QUERY(count, driver.clGetEventInfo, event->launch, CL_EVENT_REFERENCE_COUNT);
    return count - 1 + LOAD(event->object.references);
}

void disguise_references(struct object *object, void *value)
{
    if (!object || !value)
        return;
    if (object->kind == OBJECT_EVENT && ((struct event *)object)->launch && guards_are_on_host(object->context))
        CORRECT(cl_uint, value, references_to_launch((struct event *)object));
    cl_uint hidden = count_hidden(object);
    /* Not every driver counts children and commands. */
    if (hidden)
        CORRECT(cl_uint, value, answer >= LOAD(object->references) + hidden ? answer - hidden : answer);
}

cl_event event_to_ask(const struct event *event, cl_event handle, cl_event_info name)
{
    return event && event->launch && name == CL_EVENT_COMMAND_TYPE ? event->launch : handle;
}

/* Times tell that a command is complete, so there are none before its check is. */
cl_event event_to_profile(const struct event *event, cl_event handle)
{
    return event && event->launch && event_status(handle) <= CL_COMPLETE ? event->launch : handle;
}

cl_int disguise_status(const struct event *event, void *value)
{
    cl_int launch = event->launch ? event_status(event->launch) : CL_COMPLETE;
    cl_int status;
    memcpy(&status, value, sizeof status);
    if (launch != CL_COMPLETE)
        status = launch;
    else if (event->launch && status > CL_COMPLETE)
        status = CL_RUNNING;
    memcpy(value, &status, sizeof status);
    return status;
}
