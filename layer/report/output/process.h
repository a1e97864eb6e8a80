/* Which process this is, among those that share a log. */
#pragma once

#include <stdbool.h>

enum { NO_RANK = -1 };

struct process {
    long pid;
    const char *host;
    long rank; /* in an MPI job, or NO_RANK */
};

/* Thread-safe after the first call. */
struct process process_identify(void);

bool process_is_traced(void);
