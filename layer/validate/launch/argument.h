/* clSetKernelArg and its relatives, judged by the kernel's signature. */
#pragma once

#include "call/call.h"
#include "objects/kernel.h"
#include "report/rules/rules.h"

#include <string.h>

/* What to record if the driver accepts the call. */
struct setting {
    struct object *object;
    size_t amount;
};

static inline void *read_handle(const void *value)
{
    void *handle;
    memcpy(&handle, value, sizeof handle);
    return handle;
}

/* Rules out most numbers without a search. */
static inline bool may_be_handle(const void *value)
{
    uintptr_t address = (uintptr_t)value;
    return address >= UINT16_MAX && address % sizeof(void *) == 0 && (uint64_t)address >> 57 == 0;
}

COLD void report_argument_index(struct call *call, const struct signature *signature, cl_uint index);

static inline bool check_argument_index(struct call *call, const struct kernel *kernel, cl_uint index)
{
    if (LIKELY(index < kernel->signature->count))
        return true;
    report_argument_index(call, kernel->signature, index);
    return false;
}

struct setting check_argument(struct call *call, struct kernel *kernel, cl_uint index, size_t size, const void *value);
struct setting check_pointer_argument(struct call *call, const struct kernel *kernel, cl_uint index,
                                      const void *pointer);

/* After the driver's answer, for a parameter whose type the layer does not know. */
void explain_argument(struct call *call, const struct kernel *kernel, cl_uint index, size_t size);

/* Opens a finding whose message starts with the parameter's label, and which shows the kernel's prototype. */
struct finding *finding_about_parameter(struct call *call, enum rule rule, const struct parameter *parameter);
