/* Runs the checks that all commands share, and records a command once the driver has answered. */
#include "dispatch/command.h"

#include "base/allocate.h"
#include "dispatch/wait.h"
#include "instrument/commands.h"
#include "instrument/queries.h"
#include "report/config/options.h"
#include "trace/timeline/timeline.h"
#include "validate/api/pointer.h"
#include "validate/api/rejection.h"
#include "validate/footprint/launch_footprint.h"
#include "validate/launch/contents.h"
#include "validate/launch/unread.h"
#include "validate/sync/failure.h"
#include "validate/sync/map.h"
#include "validate/sync/race.h"
#include "validate/sync/stall.h"
#include "validate/sync/transfers.h"
#include "validate/sync/wait_list.h"

/* Where events are dear and do not tell which command failed, the layer does without them if it can. */
static bool watches_events(const struct queue *queue)
{
    return !queue->device->platform->quirks.events_name_no_culprit || options.sync || options.timeline;
}

/* Another thread may release these while the call blocks. */
static void change_dependents(struct command *command, void (*change)(struct object *))
{
    FOR_EACH_ACCESS (access, command)
        change(&access->memory->object);
    change(&command->queue->object);
}

/* The checks of what the command does once it runs. */
static HOT_INLINE void check_effects(struct command *command)
{
    /* A map that the driver has answered is on record already, and would conflict with itself. */
    if (!command->call.result)
        check_mappings(command);
    check_races(command);
    check_contents(command);
    FOR_EACH_ACCESS (access, command)
        check_backing(&command->call, access->memory->root);
}

void command_validate(struct command *command)
{
    struct queue *queue = command->queue;
    check_wait_list(command);
    if (command->kind == COMMAND_COPY && !command->call.is_invalid)
        check_copy(command);
    if (!queue || command->call.refusal)
        return;

    if (options.features.hidden_commands)
        instrument_before_issue(command);
    command->is_issued = true;
    command->moment = queue_issue(queue, command->role, command->wait_count || command->waits, command->waits);
    command->waits = NULL;
    progress_add_command(command_origin(command), command->moment.stamp);
    if (!command->call.is_invalid)
        check_effects(command);
    command->transfers = prepare_transfers(command);
    if (options.features.hidden_commands)
        instrument_before_command(command);
    /* Host code may run, and act on what it finds, before the driver has returned. */
    if (command->hands_over)
        moment_forget(&command->moment);
    if (!command->event && !command->has_no_event && watches_events(queue))
        command->event = &command->own_event;
    if (command->blocking) {
        change_dependents(command, object_add_dependent);
        queue_flush(queue);
        watch_begin(&command->watch, &command->call, &command->moment);
    }
}

static struct event *record_event(struct command *command)
{
    struct call *call = &command->call;
    cl_event handle = command->application_event ? *command->application_event : NULL;
    struct object *parent = command->queue ? &command->queue->object : (struct object *)call->context;
    struct event *event = handle ? object_add(OBJECT_EVENT, handle, parent, call->api, call_site(call)) : NULL;
    if (event)
        event->moment = moment_copy(&command->moment);
    if (event && command->event == &command->own_event)
        instrument_set_launch_event(event, command->own_event);
    return event;
}

static void record_pending_command(struct command *command, struct event *event)
{
    struct queue *queue = command->queue;
    bool is_own = command->event == &command->own_event;
    /* An event that has no record could be released behind the pending command's back. */
    bool is_watched = watches_events(queue) && (is_own || event);
    if (is_own && !is_watched)
        driver.clReleaseEvent(command->own_event);
    struct pending_command pending_command = {.origin = command_origin(command),
                                              .moment = moment_copy(&command->moment),
                                              .handle = is_watched ? *command->event : NULL,
                                              .event = is_watched && !is_own ? event : NULL,
                                              .upstream_failure = command->upstream_failure};
    if (UNLIKELY(options.timeline) && is_watched)
        pending_command.observer = timeline_add_command(command, event);
    if (pending_command.event) {
        object_hold(&event->object);
        STORE(event->owner, OWNER_SHARED);
    }
    bool has_ended =
        options.sync && pending_command.handle && !command->blocking && wait_in_step(queue, &pending_command);
    bool has_piled_up = false;
    if (pending_command.handle || !watches_events(queue) || moment_is_blocked(&pending_command.moment))
        has_piled_up = pending_commands_add(queue, &pending_command);
    else
        moment_drop(&pending_command.moment);
    if (has_ended)
        instrument_after_poll(queue);
    if (has_ended || has_piled_up)
        check_pending_commands(queue, COLLECT_THOROUGHLY);
}

static void record_failure(struct command *command)
{
    struct call *call = &command->call;
    explain_rejection(command);
    forgive_unread_results();
    if (!command->is_issued)
        return;
    if (command->blocking && call->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        recheck_failed_waits(command);
    explain_by_failure(call);
    retract_accesses(command);
    progress_retract_command(command_origin(command), command->moment.stamp);
    stamp_watchers_destroy(command->transfers);
    if (command->blocking)
        end_wait_in_failure(call, &command->moment);
}

void command_record(struct command *command)
{
    struct call *call = &command->call;
    watch_end(&command->watch);
    if (UNLIKELY(call->status != CL_SUCCESS)) {
        record_failure(command);
    } else {
        /* A lenient driver runs an invalid command, which then has effects after all. */
        if (UNLIKELY(call->is_invalid) && command->is_issued)
            check_effects(command);
        struct event *event = record_event(command);
        record_contents(command);
        start_transfers(command->transfers);
        if (command->is_issued)
            record_pending_command(command, event);
        if (command->is_issued && command->blocking)
            end_wait(call, &command->moment, command->queue);
    }

    if (command->is_issued && options.features.hidden_commands)
        instrument_after_command(command);
    call_conclude(call);
    if (command->is_issued && command->blocking)
        change_dependents(command, object_remove_dependent);
    moment_drop(&command->moment);
    clock_drop(command->waits);
    release_footprint(command);
    if (command->accesses != command->few_accesses)
        free(command->accesses);
}

bool check_memory_list(struct call *call, cl_uint count, const cl_mem *list, bool is_required)
{
    if (!check_list(call, "mem_objects", list, count, sizeof(cl_mem), is_required ? LIST_REQUIRED : LIST_OPTIONAL))
        return false;
    for (cl_uint i = 0; i < count; i++)
        check_handle(call, "an entry of mem_objects", list[i], OBJECT_MEMORY);
    return true;
}
