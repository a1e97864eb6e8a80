/* Errors and messages from the driver that no rule explains. */
#pragma once

#include "call/call.h"

enum value_kind { VALUE_SIGNED, VALUE_UNSIGNED, VALUE_STRING, VALUE_SIZES, VALUE_POINTER };

struct value {
    enum value_kind kind;
    uint64_t bits;
};

enum { MAX_CALL_ARGUMENTS = 14 };

/* Keeps the arguments of this thread's failed call for report_driver_error(). `names` has commas between them. */
void note_rejected_arguments(const char *names, const struct value *values, size_t count);

void report_driver_error(struct call *call);

/* What the driver has told the callback of the context that was created at `site`. */
void report_driver_message(const struct site *site, const char *message);

/* Set while the driver handles a call that has already had its finding. */
extern _Thread_local bool driver_is_muted;
