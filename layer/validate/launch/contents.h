/* What a buffer holds: anything at all, and of which type. */
#pragma once

#include "call/command.h"

void check_contents(struct command *command);

/* When the driver has accepted the command. */
void record_contents(struct command *command);
