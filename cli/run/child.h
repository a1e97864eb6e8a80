/* Running a program so that its caller cannot tell that `focal run` is in between. */
#pragma once

#include <stdbool.h>

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

/* The real path of what execvp() would run, to be freed; or NULL. */
char *child_find_program(const char *name);

/* Forwards signals until it ends. Returns 0 and its wait status, or the error number that kept it from starting. */
int child_run(char **words, int *wait_status);

/* Dies of the same signal, if that is how the program ended. Otherwise returns its exit status. */
int child_imitate(int wait_status);
