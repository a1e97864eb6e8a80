/* What a buffer holds: anything at all, and of which type. */
#pragma once

#include "call/command.h"

void check_contents(struct command *command);

/* When the driver has accepted the command. */
void record_contents(struct command *command);

/* As if the buffer had been wholly filled from such an array. NULL forgets its type. */
void declare_contents(struct memory *memory, const struct host_type *array, const struct site *site);

/* Until the next declare_contents(), the buffer may be taken for any type. */
void stop_checking_contents(struct memory *memory);
