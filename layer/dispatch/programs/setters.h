/* Setting a kernel's arguments. A driver needs only a few nanoseconds for clSetKernelArg, so its handler is inline. */
#pragma once

#include "dispatch/forward.h"
#include "validate/launch/routine_argument.h"
#include "validate/launch/shared_kernel.h"

/* One call that sets an argument. */
struct setter {
    struct kernel *kernel; /* NULL if there is nothing to record */
    cl_uint index;
    bool is_alone;
    struct setting setting;
};

static HOT_INLINE struct setter begin_setter(struct call *call, struct kernel *kernel, cl_uint index)
{
    if (!kernel || !check_argument_index(call, kernel, index))
        return (struct setter){0};
    return (struct setter){kernel, index, check_sole_setter(call, kernel), {0}};
}

static HOT_INLINE void end_setter(struct call *call, const struct setter *setter, enum argument_form form,
                                  const void *value, size_t size)
{
    struct kernel *kernel = setter->kernel;
    if (!kernel)
        return;
    struct argument *argument = &kernel->arguments[setter->index];
    if (UNLIKELY(call->status != CL_SUCCESS)) {
        explain_argument(call, kernel, setter->index, size);
        enum argument_state unset = ARGUMENT_UNSET;
        atomic_compare_exchange_strong(&argument->state, &unset, ARGUMENT_REJECTED);
    } else {
        if (UNLIKELY(kernel->argument_threads))
            record_setter(kernel, setter->index, call->is_invalid ? NULL : value, size);
        argument_set(argument, setter->setting.object, setter->setting.amount, call_site(call));
        if (UNLIKELY(call->explained) && value && !is_readable(value, size))
            kernel_store_value(kernel, setter->index, FORM_UNKNOWN, NULL, 0);
        else
            kernel_store_value(kernel, setter->index, form, value, size);
    }
    if (setter->is_alone)
        leave_setter(kernel);
}

static HOT_INLINE void set_kernel_argument(struct call *call, struct kernel *kernel, cl_uint index, size_t size,
                                           const void *value)
{
    cl_kernel handle = call->arguments[0].as_KERNEL;
    struct setter setter = begin_setter(call, kernel, index);
    if (setter.kernel && !is_routine_argument(call, &kernel->signature->entries[index], size, value, &setter.setting))
        setter.setting = check_argument(call, kernel, index, size, value);
    heap_pause(true);
    if (call_may_proceed(call))
        call->status = driver.clSetKernelArg(handle, index, size, value);
    heap_pause(false);
    end_setter(call, &setter, FORM_BYTES, value, size);
}
