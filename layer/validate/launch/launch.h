/* The checks of a kernel launch. */
#pragma once

#include "call/command.h"

struct launch {
    struct kernel *kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

/* Checks that the arguments are all there, and adds the memory that they name to the description. */
void check_launch_arguments(struct command *command, const struct kernel *kernel);

/* Work sizes and the device's limits. Returns whether the launch is valid, and has work-items. */
bool check_launch(struct command *command, const struct launch *launch);

/* After the driver's answer, for the limits that not every driver means. */
void explain_launch(struct command *command, const struct launch *launch);
