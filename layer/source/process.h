/* Runs a program so that the application notices nothing: it gets no SIGCHLD and no child for wait(), none of its
 * descriptors, signal handlers or environment are passed on, and its address space is not copied. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum process_outcome { PROCESS_SUCCEEDED, PROCESS_NOT_STARTED, PROCESS_FAILED, PROCESS_TIMED_OUT };

struct hidden_process {
    const char *arguments[3]; /* the path, one argument, and NULL */
    int input, output;        /* above 2 */
    unsigned seconds;

    pthread_t thread;
    int parent;
    enum process_outcome outcome;
};

/* If this succeeds, process_wait() must follow, and the struct stay where it is until then. */
bool process_start(struct hidden_process *process);
enum process_outcome process_wait(struct hidden_process *process);
