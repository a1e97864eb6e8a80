/* Where a command or an object came from. */
#pragma once

#include "host/stack/site.h"

/* An earlier call, as a later finding names it. */
struct origin {
    const char *api;
    const struct site *site;
    const char *kernel; /* interned, or NULL; suppressions match it */
};
