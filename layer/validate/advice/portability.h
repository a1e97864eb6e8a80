/* Will it run there? These hold what the program does against the targets, and change nothing about a call.
 * Call them only if there are targets. */
#pragma once

#include "objects/program.h"
#include "target/target.h"
#include "validate/launch/launch.h"

/* Before a function that is newer than OpenCL 1.0 goes to the driver. */
void check_function_for_targets(struct call *call);

/* After any call. It notes what was asked of the device, and checks the object that was made. */
void check_outcome_for_targets(struct call *call);

/* After a launch, or a build or compilation, has succeeded. */
void check_launch_for_targets(struct command *command, const struct launch *launch);
void check_build_for_targets(struct call *call, struct program *program, const char *options);
