#include "base/allocate.h"
#include "dispatch/areas.h"
#include "dispatch/callback.h"
#include "dispatch/forward.h"
#include "dispatch/lifecycle.h"
#include "driver/unseen_effects.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

typedef void(CL_CALLBACK *notify_function)(const char *message, const void *details, size_t size, void *user_data);

struct listener {
    notify_function pfn_notify;
    void *user_data;
    const struct site *site;
};

static void CL_CALLBACK pass_on_message(const char *message, const void *details, size_t size, void *data)
{
    const struct listener *listener = data;
    report_driver_message(listener->site, message);
    if (!listener->pfn_notify)
        return;
    const void *outer = enter_callback(listener);
    listener->pfn_notify(message, details, size, listener->user_data);
    leave_callback(outer);
}

/* What to give the driver in place of the application's callback. Nothing says when the driver is done with it, so it
 * lasts, and a loop that creates contexts uses one again. */
static struct listener prepare_listener(struct call *call, notify_function pfn_notify, void *user_data)
{
    static _Thread_local struct listener *last;
    struct listener wanted = {pfn_notify, user_data, call_site(call)};
    check_user_data(call, pfn_notify, user_data);
    if (call->is_invalid)
        return wanted;
    if (!last || last->pfn_notify != pfn_notify || last->user_data != user_data || last->site != wanted.site) {
        last = allocate_lasting(sizeof *last);
        if (!last)
            return wanted;
        *last = wanted;
    }
    return (struct listener){.pfn_notify = pass_on_message, .user_data = last};
}

static cl_context end_creation(struct call *call, const struct property_list *list, cl_int *errcode_ret)
{
    if (call->result) {
        /* One without devices, as PoCL returns with an error, gets no record, and may have a released one's address. */
        if (!context_add(call->result, call->api, call_site(call)) && registry_find(call->result))
            unseen_effects_add(UNSEEN_OBJECTS);
        lifecycle_watch_exit();
    }
    explain_context_properties(call, list);
    return call_end_create(call, OBJECT_CONTEXT, errcode_ret);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint num_devices,
                                             const cl_device_id *devices, notify_function pfn_notify, void *user_data,
                                             cl_int *errcode_ret)
{
    struct call call = CALL(clCreateContext);
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(&call, &list);
    check_context_devices(&call, devices, num_devices);
    struct listener listener = prepare_listener(&call, pfn_notify, user_data);
    FORWARD_CREATE(&call, clCreateContext, properties, num_devices, devices, listener.pfn_notify, listener.user_data);
    return end_creation(&call, &list, errcode_ret);
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties,
                                                       cl_device_type device_type, notify_function pfn_notify,
                                                       void *user_data, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateContextFromType);
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(&call, &list);
    check_device_type(&call, device_type);
    struct listener listener = prepare_listener(&call, pfn_notify, user_data);
    FORWARD_CREATE(&call, clCreateContextFromType, properties, device_type, listener.pfn_notify, listener.user_data);
    explain_device_type(&call, device_type);
    return end_creation(&call, &list, errcode_ret);
}

void install_contexts(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
}
