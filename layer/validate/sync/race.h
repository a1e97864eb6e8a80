/* Accesses to the same bytes that nothing orders. */
#pragma once

#include "call/command.h"

/* Compares the command's accesses with those before, and adds them to the history. */
void check_races(struct command *command);

/* The driver has refused the command. */
void retract_accesses(struct command *command);

/* Before SVM is freed, by the host or else by the command. */
void check_free(struct call *call, struct memory *allocation, const struct command *command);
