#include "base/allocate.h"
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/callback.h"
#include "dispatch/query.h"
#include "instrument/commands.h"
#include "instrument/queries.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"
#include "validate/sync/race_deferred.h"
#include "validate/sync/stall.h"
#include "validate/sync/transfers.h"

typedef void(CL_CALLBACK *event_function)(cl_event event, cl_int status, void *user_data);

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateUserEvent);
    CHECK(&call, context);
    FORWARD_CREATE(&call, clCreateUserEvent, context);
    struct event *event = call_add_object(&call, OBJECT_EVENT, NULL);
    if (event)
        event_make_user_event(event);
    return call_end_create(&call, OBJECT_EVENT, errcode_ret);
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
static cl_int CL_API_CALL set_user_event_status(cl_event event, cl_int execution_status)
{
    struct call call = CALL(clSetUserEventStatus);
    struct event *user_event = CHECK(&call, event);
    if (user_event && check_settable(&call, user_event, execution_status)) {
        if (execution_status < 0)
            check_cancellation(&call, user_event, execution_status);
        check_races_behind(&call, user_event->moment.stamp, execution_status < 0);
        stamp_forget(user_event->moment.stamp);
    }
    FORWARD(&call, clSetUserEventStatus, event, execution_status);
    return call_end(&call);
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
    event_function function;
    void *user_data;
    struct event *event; /* kept */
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

static cl_int CL_API_CALL set_event_callback(cl_event event, cl_int callback_type, event_function pfn_notify,
                                             void *user_data)
{
    struct call call = CALL(clSetEventCallback);
    struct event_listener wanted = {pfn_notify, user_data, CHECK(&call, event), NULL, NULL};
    check_not_null(&call, "pfn_notify", (void *)pfn_notify);
    if (callback_type < CL_COMPLETE || callback_type > CL_SUBMITTED)
        REPORT(&call, RULE_PARAM_VALUE, "the callback's type is %d, and not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
               callback_type);
    struct event_listener *listener = wanted.event && pfn_notify ? copy_listener(&wanted) : NULL;
    if (listener) {
        object_add_dependent(&wanted.event->object);
        pending_commands_expect_callback(event_queue(wanted.event));
        pfn_notify = pass_on_status;
        user_data = listener;
    }
    cl_event launch = listener ? instrument_launch_event(listener->event) : NULL;
    if (launch && callback_type != CL_COMPLETE) {
        driver.clRetainEvent(event);
        listener->handle = event;
        event = launch;
    }
    if (FORWARD(&call, clSetEventCallback, event, callback_type, pfn_notify, user_data) != CL_SUCCESS && listener)
        recycle_listener(listener);
    return call_end(&call);
}

static cl_int CL_API_CALL get_event_info(cl_event event, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetEventInfo);
    struct event *record = CHECK(&call, event);
    event = instrument_event_to_ask(record, event, param_name);
    FORWARD_QUERY(&call, clGetEventInfo, CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT, event);
    if (call.status != CL_SUCCESS) {
        explain_by_failure(&call);
    } else if (record && param_value && param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && !call.is_invalid) {
        cl_int status = instrument_correct_status(record, param_value);
        learn_status(&call, record, status);
        if (status == CL_COMPLETE)
            instrument_after_poll(event_queue(record));
        if (status > CL_COMPLETE)
            check_poll(&call, record);
    } else if (param_name == CL_EVENT_REFERENCE_COUNT) {
        instrument_correct_reference_count((struct object *)record, param_value);
    }
    return call_end(&call);
}

static cl_int CL_API_CALL get_event_profiling_info(cl_event event, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetEventProfilingInfo);
    struct event *record = CHECK(&call, event);
    if (record)
        check_profiling(&call, record);
    event = instrument_event_to_profile(record, event);
    FORWARD_QUERY(&call, clGetEventProfilingInfo, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_COMPLETE, event);
    if (call.status != CL_SUCCESS)
        explain_by_failure(&call);
    else if (record && param_name >= CL_PROFILING_COMMAND_END)
        learn_status(&call, record, CL_COMPLETE);
    call.explained |= record && record->failure && call.status == CL_PROFILING_INFO_NOT_AVAILABLE;
    return call_end(&call);
}

void install_events(cl_icd_dispatch *table)
{
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event_status;
    table->clSetEventCallback = set_event_callback;
    table->clGetEventInfo = get_event_info;
    table->clGetEventProfilingInfo = get_event_profiling_info;
}
