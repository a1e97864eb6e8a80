/* Checks one use of a pointer against the variable behind it. The result does not depend on the values in memory, so
 * each thread caches it. */
#pragma once

#include "call/call.h"
#include "host/variables/variable.h"

enum pointer_purpose {
    PURPOSE_ARGUMENT, /* the value of a kernel's argument */
    PURPOSE_WORDS,    /* a list of size_t or of handles */
    PURPOSE_BYTES,    /* anything of which only the size matters */
    PURPOSE_QUERY,    /* an answer that the driver has just stored */
    PURPOSE_TRANSFER, /* the contents of a memory object */
};

struct pointer_use {
    uintptr_t address;
    size_t size;
    enum pointer_purpose purpose;
    struct number_type number; /* PURPOSE_ARGUMENT: of the parameter's lanes */
    unsigned stored;           /* PURPOSE_QUERY: how many bytes the driver wrote */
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

struct check_result {
    enum fault fault;
    bool may_be_heap;
    bool may_have_pointee;     /* see find_pointee() */
    struct host_object object; /* has no variable if none is known */
    struct part part;          /* that is at fault; for a transfer without one, the numbers that it lies in, if any */
    const struct host_type *record; /* see record_at() */
};

/* The struct, or the row of three numbers, of which these bytes are one or several; or NULL. */
const struct host_type *record_at(struct part part, size_t size);

struct check_result check_variable(const struct pointer_use *use, const struct host_object *object);

/* Valid until this thread calls it again. Never NULL. */
const struct check_result *check_pointer_use(struct call *call, const struct pointer_use *use);
