/* Which of a launch's arguments to check, and where to look. */
#pragma once

#include "instrument/guard/batch.h"
#include "validate/launch/launch.h"

/* Takes a batch and adds the launch's checked arguments to it, from `*first` on. NULL if there is nothing to check. */
struct batch *plan_checks(struct command *command, const struct launch *launch, size_t *first);
