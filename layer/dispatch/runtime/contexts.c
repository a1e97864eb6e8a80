/* Creating contexts, and asking about them. */
#include "base/allocate.h"
#include "dispatch/callback.h"
#include "dispatch/handlers.h"
#include "dispatch/lifecycle.h"
#include "driver/unseen_effects.h"
#include "instrument/queries.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/sync/failure.h"

/* The application's callback, which may be NULL. */
struct message_listener {
    message_callback function;
    void *user_data;
    const struct site *site;
};

static void CL_CALLBACK pass_on_message(const char *message, const void *details, size_t size, void *data)
{
    const struct message_listener *listener = data;
    report_driver_message(listener->site, message);
    if (!listener->function)
        return;
    const void *outer = enter_callback(listener);
    listener->function(message, details, size, listener->user_data);
    leave_callback(outer);
}

/* Nothing says when the driver is done with a listener, so it is never freed. A loop that creates contexts gets the
 * same one each time. NULL when memory has run out. */
static struct message_listener *find_listener(struct message_listener wanted)
{
    static _Thread_local struct message_listener *last;
    if (last && last->function == wanted.function && last->user_data == wanted.user_data && last->site == wanted.site)
        return last;
    last = allocate_lasting(sizeof *last);
    if (last)
        *last = wanted;
    return last;
}

static void forward_with_listener(struct call *call)
{
    struct message_listener wanted = {GIVEN(call, MESSAGE_CALLBACK), GIVEN(call, USER_DATA), call_site(call)};
    check_user_data(call, wanted.function, wanted.user_data);
    struct message_listener *listener = call->is_invalid ? NULL : find_listener(wanted);
    struct sent_arguments sent = copy_arguments(call);
    if (listener) {
        SENT(&sent, MESSAGE_CALLBACK) = pass_on_message;
        SENT(&sent, USER_DATA) = listener;
    }
    forward_with(call, &sent);
}

static void record_context(struct call *call, const struct property_list *list)
{
    if (call->result) {
        call->created = (struct object *)context_add(call->result, call->api, call_site(call));
        /* One without devices, as PoCL returns with an error, gets no record, and may have a released one's address. */
        if (!call->created && registry_find(call->result))
            unseen_effects_add_because(UNSEEN_OBJECTS, "an object could not be recorded");
        lifecycle_watch_exit();
    }
    explain_context_properties(call, list);
}

void create_context(struct call *call, const cl_context_properties *properties, cl_uint count,
                    const cl_device_id *devices)
{
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(call, &list);
    check_context_devices(call, devices, count);
    forward_with_listener(call);
    record_context(call, &list);
}

void create_context_from_type(struct call *call, const cl_context_properties *properties, cl_device_type type)
{
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(call, &list);
    check_device_type(call, type);
    forward_with_listener(call);
    explain_device_type(call, type);
    record_context(call, &list);
}

void get_context_info(struct call *call, struct context *context, cl_uint name, void *answer)
{
    /* The events that the layer holds count as references, so it lets go of those that it can. */
    if (context && name == CL_CONTEXT_REFERENCE_COUNT)
        check_context_pending_commands(context, COLLECT_PATIENTLY);
    if (forward_query(call, CL_CONTEXT_REFERENCE_COUNT, CL_CONTEXT_NUM_DEVICES) == CL_SUCCESS &&
        name == CL_CONTEXT_REFERENCE_COUNT)
        instrument_correct_reference_count((struct object *)context, answer);
}
