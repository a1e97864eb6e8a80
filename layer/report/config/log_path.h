/* The names of logs. */
#pragma once

#include <limits.h>

/* Expands %p (process id), %h (host), %r (MPI rank), %q{VAR} and %%. Returns what is wrong, or NULL. */
const char *log_path_expand(const char *pattern, char path[PATH_MAX]);
