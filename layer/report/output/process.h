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
    const char *test;    /* the label of the test that it is running, or NULL */
};

/* Thread-safe after the first call. */
struct process process_identify(void);

/* `label` must last. */
void process_set_test(const char *label);

bool process_is_traced(void);
