/* User events, callbacks on events, and asking about events. */
#include "base/allocate.h"
#include "call/finding.h"
#include "dispatch/callback.h"
#include "dispatch/handlers.h"
#include "instrument/commands.h"
#include "instrument/queries.h"
#include "trace/timeline/profiling.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"
#include "validate/sync/race_deferred.h"
#include "validate/sync/stall.h"
#include "validate/sync/transfers.h"

void create_user_event(struct call *call)
{
    forward(call);
    struct event *event = call_add_object(call, OBJECT_EVENT, NULL);
    if (event)
        event_make_user_event(event);
}

static bool check_settable(struct call *call, struct event *event, cl_int status)
{
    struct finding *finding = NULL;
    if (!event->is_user_event) {
        finding = finding_open(call, RULE_HANDLE_WRONG_KIND);
        finding_message(finding, "event of %s is the event of a command, not a user event", call->api);
        call_refuse(call, CL_INVALID_EVENT);
    } else if (status > CL_COMPLETE) {
        finding = finding_open(call, RULE_PARAM_VALUE);
        finding_message(finding, "execution_status is %d, but must be CL_COMPLETE or negative", status);
    } else if (atomic_exchange(&event->is_set, true)) {
        finding = finding_open(call, RULE_EVENT_SET_TWICE);
        finding_message(finding, "the status of this user event has been set before");
    }
    relate_object(finding, &event->object);
    finding_close(finding);
    return !call->is_invalid;
}

/* All is recorded first, because the driver may run callbacks at once, and those may release the event. */
void set_user_event_status(struct call *call, struct event *event, cl_int status)
{
    if (event && check_settable(call, event, status)) {
        if (status < 0)
            check_cancellation(call, event, status);
        check_races_behind(call, event->moment.stamp, status < 0);
        stamp_forget(event->moment.stamp);
    }
    forward(call);
}

/* The application has seen this status. `call` is NULL in a callback. */
static void learn_status(struct call *call, struct event *event, cl_int status)
{
    struct moment moment = event->moment;
    if (status < 0) {
        /* Drivers hold locks in a callback, so there the failure is left for the next synchronisation. */
        if (!callback_subject)
            check_failed_event(event, status);
        moment_forget(&moment);
    } else if (status <= CL_RUNNING && moment.stamp.sequence) {
        moment.stamp.tick -= status == CL_RUNNING; /* so what it waited for is complete */
        if (call)
            check_polled_completion(call, &moment);
        else
            check_completion(NULL, &moment);
    }
}

struct event_listener {
    event_callback function;
    void *user_data;
    struct event *event; /* has the listener as a dependent */
    cl_event handle; /* the application's, retained, if the driver calls back with the event of a launch behind it */
    struct event_listener *next_spare;
};

/* A driver may drop a callback without a word. So listeners are recycled, and one that is lost is not reported by the
 * application's leak checker. */
static struct lock spare_lock;
static struct event_listener *spare_listeners;

static struct event_listener *copy_listener(const struct event_listener *model)
{
    lock_acquire(&spare_lock);
    struct event_listener *listener = spare_listeners;
    if (listener)
        spare_listeners = listener->next_spare;
    lock_release(&spare_lock);
    if (listener || (listener = allocate_lasting(sizeof *listener)))
        *listener = *model;
    return listener;
}

static void recycle_listener(struct event_listener *listener)
{
    if (listener->handle)
        driver.clReleaseEvent(listener->handle);
    object_remove_dependent(&listener->event->object);
    lock_acquire(&spare_lock);
    *listener = (struct event_listener){.next_spare = spare_listeners};
    spare_listeners = listener;
    lock_release(&spare_lock);
}

static void CL_CALLBACK pass_on_status(cl_event handle, cl_int status, void *data)
{
    struct event_listener *listener = data;
    if (listener->handle) {
        handle = listener->handle;
        status = status == CL_COMPLETE ? CL_RUNNING : status; /* its check is still to come */
    }
    const void *outer = enter_callback(handle);
    learn_status(NULL, listener->event, status);
    listener->function(handle, status, listener->user_data);
    leave_callback(outer);
    recycle_listener(listener);
}

void set_event_callback(struct call *call, struct event *event, cl_int status, event_callback function, void *user_data)
{
    check_not_null(call, "pfn_notify", (void *)function);
    if (status < CL_COMPLETE || status > CL_SUBMITTED)
        REPORT(call, RULE_PARAM_VALUE, "the callback's type is %d, and not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
               status);
    struct event_listener *listener =
        event && function ? copy_listener(&(struct event_listener){function, user_data, event, NULL, NULL}) : NULL;
    if (!listener) {
        forward(call);
        return;
    }
    object_add_dependent(&event->object);
    pending_commands_expect_callback(event_queue(event));
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, EVENT_CALLBACK) = pass_on_status;
    SENT(&sent, USER_DATA) = listener;
    cl_event launch = instrument_launch_event(event);
    if (launch && status != CL_COMPLETE) {
        listener->handle = GIVEN(call, EVENT);
        driver.clRetainEvent(listener->handle);
        SENT(&sent, EVENT) = launch;
    }
    if (forward_with(call, &sent) != CL_SUCCESS)
        recycle_listener(listener);
}

void get_event_info(struct call *call, struct event *event, cl_uint name, void *answer)
{
    cl_event asked = instrument_event_to_ask(event, GIVEN(call, EVENT), name);
    if (forward_query_about(call, asked, CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT) != CL_SUCCESS) {
        explain_by_failure(call);
    } else if (event && answer && name == CL_EVENT_COMMAND_EXECUTION_STATUS && !call->is_invalid) {
        cl_int status = instrument_correct_status(event, answer);
        learn_status(call, event, status);
        if (status == CL_COMPLETE)
            instrument_after_poll(event_queue(event));
        if (status > CL_COMPLETE)
            check_poll(call, event);
    } else if (name == CL_EVENT_REFERENCE_COUNT) {
        instrument_correct_reference_count((struct object *)event, answer);
    }
}

void get_event_profiling_info(struct call *call, struct event *event, cl_uint name)
{
    if (event)
        check_profiling(call, event);
    if (event && object_exists(&event->object) && profiling_is_hidden(event_queue(event)))
        call_refuse(call, CL_PROFILING_INFO_NOT_AVAILABLE);
    cl_event asked = instrument_event_to_profile(event, GIVEN(call, EVENT));
    if (forward_query_about(call, asked, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_COMPLETE) != CL_SUCCESS)
        explain_by_failure(call);
    else if (event && name >= CL_PROFILING_COMMAND_END)
        learn_status(call, event, CL_COMPLETE);
    call->explained |= event && event->failure && call->status == CL_PROFILING_INFO_NOT_AVAILABLE;
}
