/* Threads that share one kernel object. */
#pragma once

#include "call/call.h"
#include "objects/kernel.h"

void report_concurrent_setter(struct call *call, const struct kernel *kernel);

/* Around the driver's clSetKernelArg. Call the second if the first returned true. */
static inline bool check_sole_setter(struct call *call, struct kernel *kernel)
{
    /* A locked exchange would cost more than the driver's call, and see only the threads that meet on this line too. */
    if (UNLIKELY(atomic_load_explicit(&kernel->is_being_set, memory_order_acquire))) {
        report_concurrent_setter(call, kernel);
        return false;
    }
    STORE(kernel->is_being_set, true);
    return true;
}

static inline void leave_setter(struct kernel *kernel)
{
    atomic_store_explicit(&kernel->is_being_set, false, memory_order_release);
}

/* Level full. The first comes before the argument's record is changed. */
void record_setter(struct kernel *kernel, cl_uint index, const void *value, size_t size);
void check_replaced_arguments(struct call *call, struct kernel *kernel);
