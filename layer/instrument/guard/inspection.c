#include "instrument/guard/inspection.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/guard/plan.h"
#include "instrument/guard/round.h"
#include "objects/registry.h"
#include "validate/api/driver_error.h"

#include <string.h>

static void release(cl_event event)
{
    if (event)
        driver.clReleaseEvent(event);
}

/* If the driver refuses it, that is no finding about the application. */
static cl_int enqueue_round(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    bool was_muted = driver_is_muted;
    driver_is_muted = true;
    cl_int status = round->batch->is_on_host ? enqueue_round_on_host(round, num_waits, waits, event)
                                             : enqueue_round_on_device(round, num_waits, waits, event);
    driver_is_muted = was_muted;
    return status;
}

/* One command, unless the launch has very many buffers. Each then waits for the one before. */
static bool enqueue_pass(struct inspection *inspection, enum pass pass, cl_uint num_waits, const cl_event *waits,
                         cl_event *event)
{
    struct batch *batch = inspection->batch;
    cl_event previous = NULL;
    for (size_t first = inspection->first; first < batch->count; first += ARGUMENTS_PER_CHECK) {
        struct round round = {batch, first, size_min(batch->count - first, ARGUMENTS_PER_CHECK), pass};
        cl_event done = NULL;
        cl_int status = enqueue_round(&round, previous ? 1 : num_waits, previous ? &previous : waits,
                                      event || inspection->is_blocked ? &done : NULL);
        release(previous);
        if (status != CL_SUCCESS)
            return false;
        previous = done;
        bool is_stand_in = event && pass == PASS_AFTER && first + round.count == batch->count;
        if (inspection->is_blocked && !is_stand_in)
            batch_keep_event(batch, done);
        else
            inspection->lingering += pass == PASS_AFTER && !is_stand_in;
    }
    if (event)
        *event = previous;
    else
        release(previous);
    return true;
}

/* The application's wait list with room for one more. */
static bool copy_waits(struct inspection *inspection, const struct command *command)
{
    inspection->waits = allocate(command->wait_count + 1, sizeof(cl_event));
    inspection->wait_count = command->wait_count;
    if (inspection->waits && command->wait_count)
        memcpy(inspection->waits, command->wait_list, command->wait_count * sizeof(cl_event));
    return inspection->waits;
}

/* The launch keeps its own waits, because not every driver passes a failure on through two commands. */
static bool prepare_out_of_order(struct inspection *inspection, struct command *command)
{
    if (!copy_waits(inspection, command))
        return false;
    cl_event *waits = inspection->waits;
    waits[command->wait_count] = inspection->batch->cleared;
    cl_uint count = command->wait_count + (inspection->batch->cleared != NULL);
    if (!enqueue_pass(inspection, PASS_BEFORE, count, count ? waits : NULL, &inspection->prepared))
        return false;
    waits[command->wait_count++] = inspection->prepared;
    command->wait_list = waits;
    command->event = command->event ? command->event : &inspection->launched;
    return true;
}

static bool prepare_in_order(struct inspection *inspection, const struct command *command)
{
    const struct batch *batch = inspection->batch;
    for (size_t i = inspection->first; i < batch->count; i++) {
        if (!batch->checked_arguments[i].check_layout.is_ready)
            return enqueue_pass(inspection, PASS_BEFORE, command->wait_count, command->wait_list, NULL);
    }
    return true;
}

static void count_as_waiter(const struct command *command)
{
    for (cl_uint i = 0; i < command->wait_count; i++) {
        struct event *event = (struct event *)registry_find(command->wait_list[i]);
        if (event && event->object.kind == OBJECT_EVENT && event->is_user_event)
            event->hidden_waiters++;
    }
}

static void close_inspection(struct inspection *inspection)
{
    release(inspection->prepared);
    release(inspection->launched);
    free(inspection->waits);
    batch_return(inspection->batch);
    inspection->batch = NULL;
}

void inspection_begin(struct inspection *inspection, struct command *command, const struct launch *launch)
{
    *inspection = (struct inspection){0};
    if (!command->is_issued || !launch->kernel || !command->wait_count != !command->wait_list ||
        command->call.refusal || command->upstream_failure || memory_ran_out())
        return;
    inspection->batch = plan_checks(command, launch, &inspection->first);
    if (!inspection->batch)
        return;
    inspection->is_blocked = moment_is_blocked(&command->moment);
    inspection->batch->is_blocked |= inspection->is_blocked;
    bool is_prepared = command->queue->order.in_order ? prepare_in_order(inspection, command)
                                                      : prepare_out_of_order(inspection, command);
    if (!is_prepared) {
        close_inspection(inspection);
        return;
    }
    count_as_waiter(command);
    if (command->application_event)
        command->event = &command->own_event;
}

/* The application's event must fail if the launch does. PoCL sees to that by itself; other drivers need the check to
 * wait for the launch, and Intel's also for the user events behind it. */
static bool enqueue_comparison(struct inspection *inspection, const struct command *command)
{
    cl_event *event = command->application_event;
    bool hands_on = event && !inspection->batch->is_on_host;
    if (hands_on && inspection->is_blocked && (inspection->waits || copy_waits(inspection, command))) {
        count_as_waiter(command);
        inspection->waits[inspection->wait_count] = *command->event;
        return enqueue_pass(inspection, PASS_AFTER, inspection->wait_count + 1, inspection->waits, event);
    }
    const cl_event *launched = hands_on || inspection->prepared ? command->event : NULL;
    return enqueue_pass(inspection, PASS_AFTER, launched != NULL, launched, event);
}

static void compare(struct inspection *inspection, struct command *command)
{
    bool is_enqueued = enqueue_comparison(inspection, command);
    command->hidden_commands = inspection->lingering;
    command->has_stand_in = is_enqueued && command->application_event;
    if (!is_enqueued && command->application_event) {
        *command->application_event = command->own_event;
        command->event = command->application_event;
    }
}

void inspection_end(struct inspection *inspection, struct command *command)
{
    if (command->call.status == CL_SUCCESS)
        compare(inspection, command);
    if (command->event == &inspection->launched)
        command->event = NULL;
    if (inspection->prepared) {
        command->wait_count = 0;
        command->wait_list = NULL;
    }
    close_inspection(inspection);
}
