/* Stands between the driver and a callback that is called once. */
#include "dispatch/callback.h"

#include "base/allocate.h"

struct pending_callback {
    struct relay target;
    void *handle;
};

static void CL_CALLBACK relay_once(void *drivers_handle, void *data)
{
    (void)drivers_handle;
    struct pending_callback callback = *(struct pending_callback *)data;
    free(data);
    const void *outer = enter_callback(callback.handle);
    callback.target.function(callback.handle, callback.target.user_data);
    leave_callback(outer);
}

struct relay relay_prepare(void *handle, object_callback function, void *user_data)
{
    struct pending_callback callback = {{function, user_data}, handle};
    struct pending_callback *copy = function ? duplicate(&callback, sizeof callback) : NULL;
    return copy ? (struct relay){relay_once, copy} : callback.target;
}

void relay_cancel(struct relay relay)
{
    if (relay.function == relay_once)
        free(relay.user_data);
}
