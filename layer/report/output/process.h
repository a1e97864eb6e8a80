/* Which process this is, among those that share a log. */
#pragma once

#include <stdbool.h>

#define RUN_PID_VARIABLE "FOCAL_RUN_PID" /* the outermost `focal run` */

enum { NO_RANK = -1 };

struct process {
    long pid;
    const char *host;
    long rank;           /* in an MPI job, or NO_RANK */
    const char *command; /* its command line, if `focal run` started it by way of another program; else NULL */
};

/* Thread-safe after the first call. */
struct process process_identify(void);

bool process_is_traced(void);
