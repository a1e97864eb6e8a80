/* Threads that share one kernel object. */
#pragma once

#include "state/kernel.h"
#include "validate/call.h"

void report_concurrent_setter(struct call *call, const struct kernel *kernel);

/* Around the driver's clSetKernelArg. Call the second if the first returned true. */
static inline bool check_sole_setter(struct call *call, struct kernel *kernel)
{
    if (LIKELY(!atomic_exchange_explicit(&kernel->is_being_set, true, memory_order_acquire)))
        return true;
    report_concurrent_setter(call, kernel);
    return false;
}

static inline void leave_setter(struct kernel *kernel)
{
    atomic_store_explicit(&kernel->is_being_set, false, memory_order_release);
}

/* Level full. The first comes before the argument's record is changed. */
void record_turn(struct kernel *kernel, cl_uint index, const void *value, size_t size);
void check_turns(struct call *call, struct kernel *kernel);
