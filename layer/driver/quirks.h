/* The named habits of single drivers, from the table in quirks.def. */
#pragma once

#include <stdbool.h>

struct quirks {
#define QUIRK(name, drivers, reason) bool name;
#include "driver/quirks.def"
#undef QUIRK
};

/* By CL_PLATFORM_NAME and CL_PLATFORM_VERSION. A driver that is not known has none. */
struct quirks quirks_of_platform(const char *name, const char *version);

/* The name that the source gives a kernel or a parameter which the driver calls `name`. */
const char *name_as_written(const struct quirks *quirks, const char *name);
