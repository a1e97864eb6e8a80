/* Accesses to the same bytes that nothing orders. */
#pragma once

#include "validate/command.h"

/* Compares the command's accesses with those before, and adds them to the history. */
void check_races(struct command *command);

/* The driver has refused the command. */
void retract_accesses(struct command *command);

/* A user event is about to be set. Until then the host could still have ordered the commands behind it. */
void check_races_behind(struct stamp gate, bool is_cancelled);

/* Before SVM is freed, by the host or else by the command. */
void check_free(struct call *call, struct memory *allocation, const struct command *command);
