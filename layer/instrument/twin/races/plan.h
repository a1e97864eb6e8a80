/* Shares out the cells of one launch among its work-groups' local memory and the buffers that it may write. */
#pragma once

#include "instrument/fill.h"
#include "instrument/twin/launch.h"

/* Whether the footprint gives each work-item bytes of the argument to itself, and no other argument has any. */
bool is_unshared(const struct command *command, const struct access *access);

/* Fills in the launch's `races` and each argument's `first_cell`, and asks for commands if cells need clearing. Memory
 * that gets no cells goes unchecked, and the summary says so. */
void plan_race_check(struct twin_launch *launch, const struct command *command, const struct kernel *original);

/* It may be empty. */
struct fill clearing_of_cells(const struct twin_launch *launch);
