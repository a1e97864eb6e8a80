/* Which of a launch's arguments to check, and where to look. */
#pragma once

#include "instrument/check.h"
#include "validate/launch/launch.h"

/* NULL if there is nothing to check. */
struct check *plan_guard_check(struct command *command, const struct launch *launch);
