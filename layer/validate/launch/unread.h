/* Results of kernels that are lost before anything has read them. */
#pragma once

#include "call/command.h"

/* When the driver has accepted the command. */
void track_results(struct command *command);

/* When it has refused one, which may have been meant to read a result. */
void forgive_unread_results(void);
