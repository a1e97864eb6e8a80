/* A device fault that kills the whole context, after which no event can name the culprit. */
#pragma once

#include "call/command.h"

/* Whether the error of this call, whose handles were valid, means that. */
bool is_fault(const struct call *call);

/* Lists `collected` and whatever else is in flight, once for a context. `call` is what noticed it, or NULL. */
void report_fault(struct context *context, const struct pending_command *collected, cl_int status, struct call *call);
