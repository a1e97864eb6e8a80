/* Errors and messages from the driver that no rule explains. */
#pragma once

#include "call/call.h"

/* Marks the call as explained. */
void report_driver_error(struct call *call);

/* What the driver has told the callback of the context that was created at `site`. */
void report_driver_message(const struct site *site, const char *message);

/* Set while the driver handles a call that has already had its finding. */
extern _Thread_local bool driver_is_muted;
