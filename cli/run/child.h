/* Running a program so that its caller cannot tell that `focal run` is in between. */
#pragma once

#include "run/exits.h"

#include <sys/types.h>

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

struct child {
    char **words;

    /* Filled in by child_run(). */
    pid_t pid;
    int start_error; /* the error number that kept it from starting */
    int wait_status;
    bool was_interrupted; /* by Ctrl-C or a hang-up */
};

/* The real path of what execvp() would run, to be freed; or NULL. */
char *child_find_program(const char *name);

/* Forwards signals and updates `exits` until it ends. */
void child_run(struct child *child, struct exits *exits);

/* The signal that ended it, or that its exit status stands for in a shell; or 0. */
int child_signal(const struct child *child);

/* Dies of the same signal, if that is how the program ended. Otherwise returns its exit status. */
int child_imitate(int wait_status);
