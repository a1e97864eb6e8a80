/* What the variable behind a pointer says about a call. A verdict does not depend on the values in memory, so each
 * thread remembers it. */
#pragma once

#include "call/call.h"
#include "host/variables/variable.h"

enum host_use { USE_ARGUMENT, USE_WORDS, USE_BYTES, USE_QUERY, USE_TRANSFER };

struct question {
    uintptr_t address;
    size_t size;
    enum host_use use;
    struct number_type number; /* USE_ARGUMENT: of the parameter's lanes */
    unsigned stored;           /* USE_QUERY: how many bytes the driver wrote */
};

enum fault {
    FAULT_NONE,
    FAULT_HANDLE, /* given for a value, which another check reports */
    FAULT_OVERFLOW,
    FAULT_MEMBER_OVERFLOW,
    FAULT_ADDRESS_OF_POINTER,
    FAULT_TYPE,
    FAULT_NARROWED,
    FAULT_ELEMENT_WIDTH,
    FAULT_PARTLY_FILLED,
};

struct verdict {
    enum fault fault;
    bool may_be_heap;
    bool may_have_pointee;     /* see find_pointee() */
    struct host_object object; /* has no variable if none is known */
    struct part part;          /* that is at fault; for a transfer without one, the numbers that it lies in, if any */
};

struct verdict judge_object(const struct question *question, const struct host_object *object);

/* Valid until this thread's next question. Never NULL. */
const struct verdict *verdict_on(struct call *call, const struct question *question);
