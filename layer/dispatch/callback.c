#include "dispatch/callback.h"

#include "base/allocate.h"

static void CL_CALLBACK relay_once(void *handle, void *data)
{
    struct relay relay = *(struct relay *)data;
    free(data);
    const void *outer = enter_callback(handle);
    relay.function(handle, relay.user_data);
    leave_callback(outer);
}

struct relay relay_prepare(object_callback function, void *user_data)
{
    struct relay direct = {function, user_data};
    struct relay *copy = function ? duplicate(&direct, sizeof direct) : NULL;
    return copy ? (struct relay){relay_once, copy} : direct;
}

void relay_cancel(struct relay relay)
{
    if (relay.function == relay_once)
        free(relay.user_data);
}
