/* The two steps from a kernel to a twin that can run. Each tells the summary why it fails. */
#pragma once

#include "instrument/twin/twin.h"

/* Asks the front end. */
bool twin_describe(struct twin *twin, struct kernel *kernel);

/* Asks the driver. */
bool twin_build(struct twin *twin, struct kernel *kernel);
