/* cl_khr_semaphore */
#include "dispatch/command.h"
#include "dispatch/extensions.h"
#include "dispatch/query.h"
#include "dispatch/runtime/references.h"
#include "driver/unseen_effects.h"
#include "validate/api/pointer.h"

static void *CL_API_CALL wrap_clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_properties *properties,
                                                                 cl_int *errcode_ret)
{
    struct call call = CALL(clCreateSemaphoreWithPropertiesKHR);
    CHECK(&call, context);
    check_not_null(&call, "sema_props", properties);
    FORWARD_CREATE_EXTENSION(&call, clCreateSemaphoreWithPropertiesKHR, context, properties);
    call_add_object(&call, OBJECT_SEMAPHORE, NULL);
    return call_end_create(&call, OBJECT_SEMAPHORE, errcode_ret);
}

RETAIN(wrap_clRetainSemaphoreKHR, clRetainSemaphoreKHR, void *, OBJECT_SEMAPHORE, FORWARD_EXTENSION)
RELEASE(wrap_clReleaseSemaphoreKHR, clReleaseSemaphoreKHR, void *, OBJECT_SEMAPHORE, FORWARD_EXTENSION)

static cl_int CL_API_CALL wrap_clGetSemaphoreInfoKHR(void *sema_object, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetSemaphoreInfoKHR);
    check_handle(&call, "sema_object", sema_object, OBJECT_SEMAPHORE);
    FORWARD_EXTENSION_QUERY(&call, clGetSemaphoreInfoKHR, sema_object);
    return call_end(&call);
}

static void visit_semaphores(struct command *command, cl_uint count, void *const *handles,
                             void (*visit)(struct command *, struct semaphore *))
{
    if (!check_list(&command->call, "sema_objects", handles, count, sizeof *handles, LIST_REQUIRED))
        return;
    for (cl_uint i = 0; i < count; i++) {
        struct semaphore *semaphore =
            check_handle(&command->call, "an entry of sema_objects", handles[i], OBJECT_SEMAPHORE);
        if (visit)
            visit(command, semaphore);
    }
}

static void take_signal(struct command *command, struct semaphore *semaphore)
{
    bool was_signalled = false;
    if (semaphore) {
        lock_acquire(&semaphore->object.lock);
        was_signalled = semaphore->is_signalled;
        semaphore->is_signalled = false;
        clock_add_moment(&command->waits, &semaphore->signal);
        lock_release(&semaphore->object.lock);
    }
    /* The signal is yet to be enqueued, or comes from another API. */
    if (!was_signalled && !command->call.refusal)
        unseen_effects_add(UNSEEN_ORDER);
    /* Even one that was seen may fail, or go to another waiter. */
    if (command->queue)
        command->queue->object.context->may_stall = true;
}

static void leave_signal(struct command *command, struct semaphore *semaphore)
{
    if (!semaphore)
        return;
    lock_acquire(&semaphore->object.lock);
    moment_drop(&semaphore->signal);
    semaphore->signal = moment_copy(&command->moment);
    semaphore->is_signalled = true;
    lock_release(&semaphore->object.lock);
}

static cl_int CL_API_CALL wrap_clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                                          void *const *semaphores, const cl_ulong *payloads,
                                                          WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueWaitSemaphoresKHR), queue, CL_FALSE, WAIT_ARGUMENTS);
    visit_semaphores(&command, count, semaphores, take_signal);
    command_validate(&command);
    FORWARD_EXTENSION(&command.call, clEnqueueWaitSemaphoresKHR, queue, count, semaphores, payloads, num_waits, waits,
                      command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL wrap_clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                                            void *const *semaphores, const cl_ulong *payloads,
                                                            WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueSignalSemaphoresKHR), queue, CL_FALSE, WAIT_ARGUMENTS);
    visit_semaphores(&command, count, semaphores, NULL);
    command_validate(&command);
    if (FORWARD_EXTENSION(&command.call, clEnqueueSignalSemaphoresKHR, queue, count, semaphores, payloads, num_waits,
                          waits, command.event) == CL_SUCCESS)
        visit_semaphores(&command, count, semaphores, leave_signal);
    return command_record(&command);
}

void wrap_semaphores(void)
{
    WRAP(clCreateSemaphoreWithPropertiesKHR);
    WRAP(clRetainSemaphoreKHR);
    WRAP(clReleaseSemaphoreKHR);
    WRAP(clGetSemaphoreInfoKHR);
    WRAP(clEnqueueWaitSemaphoresKHR);
    WRAP(clEnqueueSignalSemaphoresKHR);
}
