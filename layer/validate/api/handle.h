/* Handles. A check gives the record of an object that the call may use. It gives NULL both for a bad handle, which is
 * reported and makes the call be refused, and for an object that the layer did not see created. */
#pragma once

#include "call/call.h"
#include "objects/device.h"
#include "objects/registry.h"

/* `invalid` is the error code for a bad handle, or 0 for the usual one of its kind. */
void *check_unusual_handle(struct call *call, const char *name, const void *handle, enum object_kind kind,
                           cl_int invalid);

static inline bool is_plainly_usable(const struct call *call, const struct object *object, enum object_kind kind)
{
    return object && object->kind == kind && object_is_referenced(object) && !object_is_inherited(object) &&
           (!call->context || object->context == call->context);
}

/* The first object of a call decides its context and its platform. */
static inline void call_belongs_with(struct call *call, struct object *object, enum object_kind kind)
{
    if (!call->context)
        call->context = object->context;
    if (kind <= OBJECT_DEVICE && !call->platform)
        call->platform = kind == OBJECT_DEVICE ? ((struct device *)object)->platform : (struct platform *)object;
}

static HOT_INLINE void *check_handle_or(struct call *call, const char *name, const void *handle, enum object_kind kind,
                                        cl_int invalid)
{
    struct object *object = registry_find(handle);
    if (UNLIKELY(!is_plainly_usable(call, object, kind)))
        return check_unusual_handle(call, name, handle, kind, invalid);
    call_belongs_with(call, object, kind);
    return object;
}

static HOT_INLINE void *check_handle(struct call *call, const char *name, const void *handle, enum object_kind kind)
{
    return check_handle_or(call, name, handle, kind, 0);
}

/* For clRelease*, where a released object is a second release. */
struct object *check_released_handle(struct call *call, const char *name, const void *handle, enum object_kind kind);

/* A device that must be one of the call's context. */
struct device *check_device(struct call *call, const char *name, cl_device_id handle);
void check_device_list(struct call *call, const cl_device_id *list, cl_uint count, bool is_required);

/* For a finding about a null or uninitialised handle later on. */
void note_failed_creation(struct call *call, enum object_kind kind);

/* Adds where the object was created and, if it was, released. */
struct finding;
void relate_object(struct finding *finding, const struct object *object);
