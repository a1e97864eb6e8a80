/* cl_khr_semaphore: a wait is ordered after the signal that was enqueued before it. */
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "validate/api/pointer.h"

void create_semaphore(struct call *call, const cl_properties *properties)
{
    check_not_null(call, "sema_props", properties);
    forward(call);
    call_add_object(call, OBJECT_SEMAPHORE, NULL);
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

static void record_wait(struct command *command, struct semaphore *semaphore)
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
        unseen_effects_add_because(UNSEEN_ORDER, "a semaphore is signalled later, or by another API");
    /* Even one that was seen may fail, or go to another waiter. */
    if (command->queue)
        command->queue->object.context->may_stall = true;
}

static void record_signal(struct command *command, struct semaphore *semaphore)
{
    if (!semaphore)
        return;
    lock_acquire(&semaphore->object.lock);
    moment_drop(&semaphore->signal);
    semaphore->signal = moment_copy(&command->moment);
    semaphore->is_signalled = true;
    lock_release(&semaphore->object.lock);
}

void enqueue_wait_for_semaphores(struct command *command, cl_uint count, void *const *handles)
{
    visit_semaphores(command, count, handles, record_wait);
    command_submit(command);
}

void enqueue_signal_semaphores(struct command *command, cl_uint count, void *const *handles)
{
    visit_semaphores(command, count, handles, NULL);
    if (command_submit(command) == CL_SUCCESS)
        visit_semaphores(command, count, handles, record_signal);
}
