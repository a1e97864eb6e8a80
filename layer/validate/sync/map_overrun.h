/* Level full: stores by the host just past the end of a mapped region. */
#pragma once

#include "call/command.h"
#include "history/mapping.h"

/* Any command may change the bytes after a mapping of the memory that it uses. */
void note_commands_near_mappings(const struct command *command);

/* For a new mapping that is not on record yet: chooses how many of the bytes after it to compare, if any. */
void plan_overrun_check(const struct command *map, struct mapping *mapping);

/* At the unmap. */
void check_overrun(struct call *call, const struct mapping *mapping);
