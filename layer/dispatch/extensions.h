/* The functions of extensions bypass the dispatch table, so the layer hands out its own in their place. */
#pragma once

#include "call/call.h"
#include "call/entry.h"

/* The driver's function for a call of one of those, on the call's platform. */
any_function extension_function(const struct call *call);
