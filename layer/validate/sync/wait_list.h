/* The events that a command is to wait for. */
#pragma once

#include "call/command.h"

/* Checks the wait list, and notes what the command comes after. */
void check_wait_list(struct command *command);
