/* The named habits of single drivers, from the table in quirks.def. */
#pragma once

#include <stdbool.h>

struct quirks {
#define QUIRK(name, drivers, reason) bool name;
#include "driver/quirks.def"
#undef QUIRK
};

/* By CL_PLATFORM_NAME. A driver that is not known has none. */
struct quirks quirks_of_platform(const char *name);
