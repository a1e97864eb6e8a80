/* Reads of device memory that nothing has written. */
#pragma once

#include "call/command.h"
#include "history/written.h"

/* For an access to a root that is not written all over. */
void check_unwritten(struct command *command, const struct access *access);

/* The same, when the driver has accepted the command. */
void record_written(const struct command *command, const struct access *access);

static inline bool is_wholly_unwritten(const struct memory *root)
{
    return !LOAD(root->is_written) && !is_partly_written(root);
}
