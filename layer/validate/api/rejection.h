/* Commands that one driver or device rejects, and another may take. */
#pragma once

#include "call/command.h"

/* After the call has failed. */
void explain_rejection(struct command *command);
