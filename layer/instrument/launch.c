/* Enqueues the hidden commands of a launch's check, and orders them with the launch. */
#include "instrument/launch.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "call/entry.h"
#include "driver/driver.h"
#include "instrument/batch.h"
#include "instrument/guard/plan.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/checks.h"
#include "instrument/twin/launch.h"
#include "instrument/twin/proof.h"
#include "instrument/twin/unwritten/plan.h"
#include "objects/registry.h"
#include "report/config/options.h"
#include "validate/api/driver_error.h"

#include <string.h>

/* If the driver refuses it, that is no finding about the application. */
static cl_int enqueue_hidden(struct check *check, enum pass pass, unsigned index, struct command_events events)
{
    bool was_muted = driver_is_muted;
    driver_is_muted = true;
    cl_int status = check->checker->enqueue(check, pass, index, events);
    driver_is_muted = was_muted;
    return status;
}

/* Events tell how many hidden commands a queue has, and PoCL 3 crashes when a command fails whose event nobody has.
 * So they are left out only where they are dear, and nothing can cancel the command. */
static bool keeps_events(const struct added_check *added)
{
    const struct batch *batch = added->check->batch;
    return added->is_blocked || !batch->queue->order.in_order ||
           !batch->context->platform->quirks.events_name_no_culprit;
}

/* Each command waits for the one before. The last one's event is the caller's to release if `gives_event`, and
 * otherwise stays valid with the batch. */
static bool enqueue_pass(struct added_check *added, enum pass pass, struct command_events events, bool gives_event)
{
    struct check *check = added->check;
    cl_event previous = NULL;
    for (unsigned i = 0; i < check->commands[pass]; i++) {
        cl_event done = NULL;
        bool is_given = gives_event && i + 1 == check->commands[pass];
        struct command_events own = {previous ? 1 : events.wait_count, previous ? &previous : events.waits,
                                     is_given || keeps_events(added) ? &done : NULL};
        if (enqueue_hidden(check, pass, i, own) != CL_SUCCESS)
            return false;
        if (done && !is_given)
            batch_keep_event(check->batch, done);
        previous = done;
    }
    if (events.event && previous)
        *events.event = previous;
    return true;
}

static void count_as_waiter(const struct added_check *added)
{
    for (cl_uint i = 0; added->is_blocked && i < added->wait_count; i++) {
        struct object *object = registry_find(added->waits[i]);
        if (object && object->kind == OBJECT_EVENT && ((struct event *)object)->is_user_event)
            hidden_references_add(object, 1);
    }
}

static bool copy_waits(struct added_check *added)
{
    if (!added->longer_waits)
        added->longer_waits = allocate(added->wait_count + 1, sizeof(cl_event));
    if (added->longer_waits && added->wait_count)
        memcpy(added->longer_waits, added->waits, added->wait_count * sizeof(cl_event));
    return added->longer_waits;
}

/* The application's wait list, and `extra` unless that is NULL. Needs copy_waits(). */
static struct command_events waiting_also_for(struct added_check *added, cl_event extra, cl_event *event)
{
    added->longer_waits[added->wait_count] = extra;
    return extra ? (struct command_events){added->wait_count + 1, added->longer_waits, event}
                 : (struct command_events){added->wait_count, added->waits, event};
}

/* The launch keeps its own waits, because not every driver passes a failure on through two commands. */
static bool prepare_out_of_order(struct added_check *added, struct command *command)
{
    cl_event prepared = added->check->batch->cleared;
    if (!copy_waits(added) || !enqueue_pass(added, PASS_BEFORE, waiting_also_for(added, prepared, &prepared), false))
        return false;
    struct command_events events = waiting_also_for(added, prepared, NULL);
    command->wait_count = events.wait_count;
    command->wait_list = events.waits;
    if (!command->event)
        command->event = &added->launched;
    return true;
}

static void finish(struct added_check *added, struct command *command)
{
    if (added->launched)
        batch_keep_event(added->check->batch, added->launched);
    if (command->event == &added->launched)
        command->event = NULL;
    command->wait_count = added->wait_count;
    command->wait_list = added->waits;
    free(added->longer_waits);
    batch_put_back(added->check->batch);
    added->check = NULL;
}

/* Takes the check, which may be NULL. Returns whether the launch can go ahead with it. */
static bool start(struct added_check *added, struct command *command, struct check *check)
{
    if (!check)
        return false;
    if (!batch_take(command->queue, check)) {
        check->checker->destroy(check);
        return false;
    }
    *added = (struct added_check){.check = check,
                                  .is_blocked = moment_is_blocked(&command->moment),
                                  .wait_count = command->wait_count,
                                  .waits = command->wait_list};
    check->batch->is_blocked |= added->is_blocked;
    batch_follow_launch(check->batch, &command->moment);
    struct command_events as_given = {added->wait_count, added->waits, NULL};
    if (command->queue->order.in_order ? !enqueue_pass(added, PASS_BEFORE, as_given, false)
                                       : !prepare_out_of_order(added, command)) {
        finish(added, command);
        return false;
    }
    if (check->commands[PASS_BEFORE])
        count_as_waiter(added);
    if (command->application_event && check->commands[PASS_AFTER])
        command->event = &command->own_event;
    return true;
}

/* The application's event must fail if the launch does. PoCL sees to that by itself; other drivers need the check to
 * wait for the launch, and Intel's also for the user events behind it. */
static bool enqueue_after(struct added_check *added, const struct command *command)
{
    cl_event *event = command->application_event;
    bool passes_on_failure = event && added->check->batch->buffer;
    if (passes_on_failure && added->is_blocked && copy_waits(added)) {
        count_as_waiter(added);
        return enqueue_pass(added, PASS_AFTER, waiting_also_for(added, *command->event, event), true);
    }
    const cl_event *launched = passes_on_failure || !command->queue->order.in_order ? command->event : NULL;
    return enqueue_pass(added, PASS_AFTER, (struct command_events){launched != NULL, launched, event}, event);
}

/* The batch has the events of hidden commands already, but for one that went to the application. */
static void tell_batch_of_launch(const struct added_check *added, const struct command *command)
{
    struct batch *batch = added->check->batch;
    if (command->application_event) {
        batch_follow_event(batch, *command->application_event);
    } else if (command->event != &added->launched && !added->check->commands[PASS_AFTER]) {
        driver.clRetainEvent(*command->event);
        batch_keep_event(batch, *command->event);
    }
}

static void conclude(struct added_check *added, struct command *command)
{
    bool has_second_pass = command->call.status == CL_SUCCESS && added->check->commands[PASS_AFTER];
    if (has_second_pass && !enqueue_after(added, command) && command->application_event) {
        *command->application_event = command->own_event;
        command->event = command->application_event;
    }
    if (command->call.status == CL_SUCCESS && !command->queue->order.in_order)
        tell_batch_of_launch(added, command);
    finish(added, command);
}

static cl_int enqueue_twin(const struct twin_kernel *kernel, const struct command *command, const struct launch *launch)
{
    cl_command_queue queue = LOAD(command->queue->object.handle);
    if (command->call.row->id == ENTRY_clEnqueueTask)
        return driver.clEnqueueTask(queue, kernel->handle, command->wait_count, command->wait_list, command->event);
    return driver.clEnqueueNDRangeKernel(queue, kernel->handle, launch->dimensions, launch->offset, launch->global,
                                         launch->local, command->wait_count, command->wait_list, command->event);
}

/* Returns NULL, or why it was not launched. The command is then as it was. */
static const char *launch_planned_twin(struct twin_launch *planned, struct twin_kernel *kernel, struct command *command,
                                       const struct launch *launch)
{
    cl_event *event = command->event;
    struct added_check added;
    if (!planned || !start(&added, command, &planned->check))
        return "the device has no memory for the twin's results";
    bool has_arguments = twin_launch_set_arguments(planned, kernel, launch->kernel) == CL_SUCCESS;
    if (has_arguments && enqueue_twin(kernel, command, launch) == CL_SUCCESS) {
        conclude(&added, command);
        return NULL;
    }
    finish(&added, command);
    command->event = event;
    return has_arguments ? "the twin does not fit the device with work-groups of this size"
                         : "the driver refuses an argument of the twin";
}

static const char *launch_twin(struct twin_kernel *kernel, struct command *command, const struct launch *launch)
{
    struct twin_launch *planned = twin_launch_plan(kernel->twin, command, launch);
    /* Once it is enqueued, another thread may report the launch and free it. */
    struct race_cells_use races = planned ? planned->races : (struct race_cells_use){0};
    struct launch_shadows *shadows = planned ? planned->shadows : NULL;
    const char *failure = launch_planned_twin(planned, kernel, command, launch);
    race_cells_put_back(command->queue, &races, !failure && !moment_is_blocked(&command->moment));
    put_back_shadows(shadows, failure ? NULL : &command->moment.stamp);
    return failure;
}

/* Within a check of the guards, which has the say over the application's event. */
static bool try_twin(struct instrumented_launch *instrumented, struct command *command, const struct launch *launch)
{
    bool was_muted = driver_is_muted;
    cl_event *application_event = command->application_event;
    driver_is_muted = true;
    if (instrumented->guards.check)
        command->application_event = NULL;
    struct twin_kernel *kernel = twin_kernel_take(launch->kernel, instrumented->twin);
    instrumented->twin_failure = kernel ? launch_twin(kernel, command, launch) : "the driver cannot create the twin";
    if (kernel)
        twin_kernel_put_back(launch->kernel, kernel);
    command->application_event = application_event;
    driver_is_muted = was_muted;
    return !instrumented->twin_failure;
}

void instrument_begin_launch(struct instrumented_launch *instrumented, struct command *command,
                             const struct launch *launch)
{
    *instrumented = (struct instrumented_launch){0};
    struct kernel *kernel = launch->kernel;
    if (!options.features.kernel_twins || !kernel || !command->queue ||
        kernel->object.context != command->queue->object.context || memory_ran_out() || !wanted_twin_checks())
        return;
    struct twin *twin = twin_find(kernel, command->queue->device);
    if (!twin)
        return;
    bool is_needed = options.always_twins || !is_proven_safe(twin, command, launch);
    if (is_needed && (command->call.is_invalid || twin_prepare(twin, kernel))) {
        instrumented->twin = twin;
        command->has_twin = twin_replaces_guards(twin);
    } else {
        twin_drop(twin);
    }
}

/* A launch that the driver should refuse gets that answer about its own kernel. */
static bool has_valid_work(const struct command *command, const struct launch *launch)
{
    return !command->call.is_invalid && launch->global && launch->dimensions >= 1 && launch->dimensions <= 3 &&
           size_product(launch->global, launch->dimensions);
}

bool instrument_before_launch(struct instrumented_launch *instrumented, struct command *command,
                              const struct launch *launch)
{
    if (!command->is_issued || !launch->kernel || !command->wait_count != !command->wait_list ||
        command->call.refusal || command->upstream_failure || memory_ran_out())
        return false;
    struct twin *twin = instrumented->twin;
    bool tries_twin = twin && has_valid_work(command, launch) && twin_can_copy_arguments(twin, launch->kernel);
    if (twin && command->call.is_invalid)
        instrumented->twin_failure = "the launch has a mistake of its own";
    if (tries_twin && command->has_twin && try_twin(instrumented, command, launch))
        return true;
    start(&instrumented->guards, command, plan_guard_check(command, launch));
    return tries_twin && !command->has_twin && try_twin(instrumented, command, launch);
}

void instrument_after_launch(struct instrumented_launch *instrumented, struct command *command)
{
    if (instrumented->guards.check)
        conclude(&instrumented->guards, command);
    if (instrumented->twin_failure && command->call.status == CL_SUCCESS)
        twin_report_missed(instrumented->twin, instrumented->twin_failure);
    if (instrumented->twin)
        twin_drop(instrumented->twin);
}
