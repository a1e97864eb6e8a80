/* Checks a launch against the way in which its kernel uses its parameters and its ids. */
#pragma once

#include "objects/kernel_body.h"
#include "validate/launch/launch.h"

/* Read-only and write-only memory, and restrict pointers. Without a footprint it goes by the declarations. */
void check_parameter_use(struct command *command);

void check_dimensions(struct command *command, const struct launch *launch, const struct kernel_body *body);
