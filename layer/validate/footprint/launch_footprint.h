/* Gives a launch its footprint, and makes the checks that follow from it. */
#pragma once

#include "validate/launch/launch.h"

/* For a launch with valid work sizes and arguments. Narrows the command's accesses to what the kernel really does. */
void add_footprint(struct command *command, const struct launch *launch);

/* After that, once it is known whether the launch has a twin. */
void check_footprint(struct command *command, const struct launch *launch);

/* When the command is over. */
void release_footprint(struct command *command);
