/* Retaining and releasing, for every kind of object. */
#pragma once

#include "dispatch/forward.h"

/* Before the driver is called. Returns false if it is not to be called now. */
bool prepare_release(struct call *call, void *handle, enum object_kind kind);

/* `forward` is FORWARD or FORWARD_EXTENSION. */
#define RETAIN(name, function, type, kind, forward)                              \
    static cl_int CL_API_CALL name(type handle)                                  \
    {                                                                            \
        struct call call = CALL(function);                                       \
        struct object *object = check_handle(&call, "the handle", handle, kind); \
        if (forward(&call, function, handle) == CL_SUCCESS && object)            \
            object_retain(object);                                               \
        return call_end(&call);                                                  \
    }

#define RELEASE(name, function, type, kind, forward) \
    static cl_int CL_API_CALL name(type handle)      \
    {                                                \
        struct call call = CALL(function);           \
        if (prepare_release(&call, handle, kind))    \
            forward(&call, function, handle);        \
        return call_end(&call);                      \
    }
