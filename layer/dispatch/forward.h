/* Passes a call on to the driver, and concludes it. */
#pragma once

#include "call/entry.h"
#include "call/progress.h"
#include "driver/driver.h"
#include "objects/context.h"
#include "validate/api/driver_error.h"
#include "validate/api/handle.h"

/* Unless a check has refused the call. Sets its status and result, and returns the status. A command is given the wait
 * list and the event that are in its struct. */
cl_int forward(struct call *call);

/* The same, for a feature whose functions fail with CL_INVALID_OPERATION where it is missing. */
void forward_optional(struct call *call, const char *feature);

/* To give the driver other arguments than the application's:
 *
 *     struct sent_arguments sent = copy_arguments(call);
 *     SENT(&sent, USER_DATA) = listener;
 *     forward_with(call, &sent);
 */
struct sent_arguments {
    const struct entry_row *row;
    union api_value values[MAX_API_PARAMETERS];
};

#define SENT(sent, type) ((sent)->values[entry_find_parameter((sent)->row, API_##type)].as_##type)

struct sent_arguments copy_arguments(const struct call *call);
cl_int forward_with(struct call *call, const struct sent_arguments *sent);

/* Calls the function once more, for the layer's own purposes, and returns its status. */
cl_int ask_driver_again(struct call *call, const struct sent_arguments *sent);

void check_version(struct call *call);

/* For a handler that calls the driver itself: whether it may. */
static HOT_INLINE bool call_may_proceed(struct call *call)
{
    progress_locate_call(call);
    if (LIKELY(!call->explained))
        return true;
    driver_is_muted = true;
    call->status = call->refusal;
    return !call->refusal;
}

/* Reports an error of the driver's that no rule has explained. The entry point does this after the handler, so only
 * a handler that lets go of the call's context needs to do it first. */
static inline void call_conclude(struct call *call)
{
    if (UNLIKELY(call->explained))
        driver_is_muted = false;
    else if (UNLIKELY(call->status != CL_SUCCESS))
        report_driver_error(call);
}

/* Records the result of a call, if there is one, as a child of `parent` or else of the call's context. */
void *call_add_object(struct call *call, enum object_kind kind, struct object *parent);
