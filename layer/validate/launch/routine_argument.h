/* The two usual calls of clSetKernelArg: a live buffer for a pointer, and a variable that has been checked before.
 *
 * A driver needs only a few nanoseconds for that function, so these are recognised inline. Any other call goes to
 * check_argument(), which would come to the same result on these. */
#pragma once

#include "host/heap/heap.h"
#include "host/stack/capture.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/host/memory.h"
#include "validate/host/result_cache.h"
#include "validate/launch/argument.h"

static HOT_INLINE struct object *routine_buffer(const struct call *call, size_t size, const void *value)
{
    if (size != sizeof(cl_mem) || !is_readable(value, size))
        return NULL;
    struct object *object = registry_find(read_handle(value));
    return is_plainly_usable(call, object, OBJECT_MEMORY) && ((struct memory *)object)->type == CL_MEM_OBJECT_BUFFER
               ? object
               : NULL;
}

/* A value that has been checked was readable. */
static HOT_INLINE bool is_routine_value(const struct host_thread *thread, struct call *call,
                                        const struct signature_entry *entry, size_t size, const void *value)
{
    const struct device_type *type = &entry->type;
    if (type->kind != PARAMETER_VALUE || type->size != size)
        return false;
    struct pointer_use use = {(uintptr_t)value, size, PURPOSE_ARGUMENT, type->number, 0};
    struct cached_result *cached = find_cached_result(thread, call, &use);
    if (!cached || (size == sizeof(cl_mem) && may_be_handle(read_handle(value))))
        return false;
    if (UNLIKELY(cached->result.fault))
        return count_repeated_fault(call, cached, &entry->parameter);
    if (UNLIKELY(!type->lanes) && cached->result.record && cached->result.record != LOAD(entry->matching_record))
        return false;
    return !cached->result.may_be_heap || !heap_is_tracked();
}

/* Captures the call's site on the way. */
static HOT_INLINE bool is_routine_argument(struct call *call, const struct signature_entry *entry, size_t size,
                                           const void *value, struct setting *setting)
{
    struct host_thread *thread = current_host_thread;
    if (UNLIKELY(!thread || !(call->site = site_on_thread(thread, &call->caller))))
        return false;
    if (entry->parameter.kind == PARAMETER_VALUE)
        return is_routine_value(thread, call, entry, size, value);
    bool takes_buffer = entry->parameter.kind == PARAMETER_GLOBAL || entry->parameter.kind == PARAMETER_CONSTANT;
    return takes_buffer && (setting->object = routine_buffer(call, size, value));
}
