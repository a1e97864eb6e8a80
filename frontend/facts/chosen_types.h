/* Finds the -D option that decides the type of a parameter. */
#pragma once

#include "parse/syntax.h"

/* Such as "-DUSE_DOUBLE=1", or "" if there is none. */
const char *option_behind_type(const struct unit *unit, CXCursor parameter);
