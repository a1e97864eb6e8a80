/* The application's callbacks go through the layer, which must know when it is inside one. */
#pragma once

#include "driver/driver.h"

/* Set for as long as a callback runs on this thread, to the handle that it was given. */
static inline const void *enter_callback(const void *subject)
{
    const void *outer = callback_subject;
    callback_subject = subject;
    return outer;
}

static inline void leave_callback(const void *outer)
{
    callback_subject = outer;
}

/* For the callbacks that take a handle and user data, and are called once. */
typedef void(CL_CALLBACK *object_callback)(void *handle, void *user_data);

struct relay {
    object_callback function;
    void *user_data;
};

/* What to give the driver in place of the application's pair. The application's function gets `handle`, whichever
 * object the driver calls back for. If the driver refuses, call relay_cancel(). */
struct relay relay_prepare(void *handle, object_callback function, void *user_data);
void relay_cancel(struct relay relay);
