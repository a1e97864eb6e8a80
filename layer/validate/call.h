/* One call of the application into OpenCL, as the checks see it. */
#pragma once

#include "host/site.h"

#include <CL/cl.h>
#include <stdbool.h>

struct call {
    const char *api;
    struct caller caller;
    const struct site *site; /* use call_site() */
    cl_int refusal;          /* if set, the driver would be handed a dead pointer: the call returns this instead */
    cl_int status;           /* what the application gets */
    bool explained;          /* a rule has said what is wrong, so the driver's error needs no finding of its own */
    int saved_errno;
};

static inline const struct site *call_site(struct call *call)
{
    if (!call->site)
        call->site = site_capture(&call->caller);
    return call->site;
}
