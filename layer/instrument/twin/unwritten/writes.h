/* Tells the shadows of what commands write, other than the twins that keep them themselves. */
#pragma once

#include "call/command.h"

void start_shadow(struct memory *memory);

/* A command is noted before the driver has it, so that nothing can follow it sooner. Only afterwards is it known
 * whether a launch had the shadows. */
void note_writes_before(const struct command *command);
void note_writes_after(const struct command *command);
