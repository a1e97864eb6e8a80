/* Tells the launches in which a twin could find nothing, so that it need not be built or run for them. */
#pragma once

#include "instrument/twin/twin.h"
#include "validate/launch/launch.h"

/* For a valid launch, once its footprint is there. The twin need only be described. */
bool is_proven_safe(const struct twin *twin, const struct command *command, const struct launch *launch);
