/* Reports an access that a footprint proves to leave its buffer, allocation, local argument or array. */
#pragma once

#include "validate/launch/launch.h"

void report_outside(struct command *command, const struct launch *launch);
