/* A file that all the processes of a run append to. Each holds a shared flock() on it. Whoever finds no other holder
 * on joining starts it afresh, and whoever finds none on leaving finishes it. So ranks that each run under their own
 * `focal run` merge too. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Fill in the first three. Not thread-safe. */
struct shared_file {
    const char *pattern;           /* as for log_path */
    const char *folder;            /* where a relative path starts; may be NULL */
    bool (*begin)(int descriptor); /* at each opening, when the file may be empty; may be NULL */

    char path[PATH_MAX];
    int descriptor;
    uint64_t identity;
    unsigned generation; /* of the process that has joined; 0 before that */
    bool is_regular;
};

/* Joins if this process has not yet, and opens the file again if the program has closed it. Returns its descriptor,
 * which is for reading and appending, or -1 with errno set. */
int shared_file_descriptor(struct shared_file *file);

/* Calls `finish` if no other process holds the file. */
void shared_file_leave(struct shared_file *file, void (*finish)(int descriptor));
