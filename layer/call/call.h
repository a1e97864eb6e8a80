/* One call of the application into OpenCL, as the checks see it. */
#pragma once

#include "host/stack/site.h"

#include <CL/cl.h>
#include <stdbool.h>

struct context;
struct entry_row;
struct object;
struct platform;
union api_value;

struct call {
    const char *api;
    const struct entry_row *row;      /* see call/entry.h */
    const union api_value *arguments; /* as the application gave them */
    struct caller caller;
    const struct site *site;   /* use call_site() */
    struct context *context;   /* of its first object */
    struct platform *platform; /* of a call that has no context */
    cl_int refusal;            /* if set, the driver would be handed a dead pointer: the call returns this instead */
    cl_int status;             /* what the application gets */
    void *result;              /* of a function that returns a handle or a pointer */
    cl_int *errcode_ret;       /* of such a function; may be NULL */
    struct object *created;    /* the record of a new context, queue or memory object */
    size_t filled;             /* the elements of its array of results, or the bytes of its answer */

    /* These three are the same whether or not a rule is disabled or suppressed. */
    unsigned error_count; /* compare it before and after a check, to learn whether that check found an error */
    bool is_invalid;      /* the driver should reject the arguments, so do not build on them */
    bool explained;       /* an error from the driver needs no finding of its own */

    bool stems_from_failed_build; /* it fails because a build did, whose error the user has been given */
    int saved_errno;
};

static inline const struct site *call_site(struct call *call)
{
    if (!call->site)
        call->site = site_capture(&call->caller);
    return call->site;
}

static inline void call_mark_invalid(struct call *call)
{
    call->is_invalid = call->explained = true;
}

static inline void call_refuse(struct call *call, cl_int status)
{
    call_mark_invalid(call);
    call->refusal = call->refusal ? call->refusal : status;
}

/* Whether the driver has returned this error, and no rule has said why. */
static inline bool call_failed_with(const struct call *call, cl_int status)
{
    return call->status == status && !call->explained;
}
