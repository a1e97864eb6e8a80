#include "dispatch/callback.h"

#include "base/allocate.h"

struct errand {
    struct relay target;
    void *handle; /* NULL for the driver's */
};

static void CL_CALLBACK relay_once(void *handle, void *data)
{
    struct errand errand = *(struct errand *)data;
    free(data);
    handle = errand.handle ? errand.handle : handle;
    const void *outer = enter_callback(handle);
    errand.target.function(handle, errand.target.user_data);
    leave_callback(outer);
}

struct relay relay_prepare_for(void *handle, object_callback function, void *user_data)
{
    struct errand errand = {{function, user_data}, handle};
    struct errand *copy = function ? duplicate(&errand, sizeof errand) : NULL;
    return copy ? (struct relay){relay_once, copy} : errand.target;
}

struct relay relay_prepare(object_callback function, void *user_data)
{
    return relay_prepare_for(NULL, function, user_data);
}

void relay_cancel(struct relay relay)
{
    if (relay.function == relay_once)
        free(relay.user_data);
}
