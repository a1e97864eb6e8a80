/* Results of kernels that are lost before anything has read them. */
#pragma once

#include "call/command.h"

/* When the driver has accepted the command. */
void track_results(struct command *command);
