/* Tells `focal run` that findings were lost. The word goes through a page that is mapped at the start, so it needs no
 * descriptor, privilege, memory or disk space, and works in the child of a fork(). */
#pragma once

#include <stdatomic.h>

/* The command creates this file beside its log, filled with zeros. */
#define LOSS_FILE_SUFFIX ".loss"

struct loss {
    atomic_int pid; /* of the first process that lost any; 0 if none has */
    char reason[252];
};

/* For each `focal run` above this process. */
void loss_connect(const char *run_log);

/* Makes those runs fail. `reason` completes "findings may be missing: ". Thread-safe, and keeps errno. */
void loss_report(const char *reason);
