/* What a process was doing when it ended, read from its crash record. */
#pragma once

#include "report/location.h"
#include "report/record/layout.h"

#include <stdbool.h>
#include <stddef.h>

/* A call, or the commands from one line. */
struct activity {
    const char *api, *kernel; /* the kernel may be NULL */
    uint64_t site;
    int thread; /* of a call */
};

/* Start from {0}, which is the state of a process that left no record. */
struct last_state {
    const struct crash_record *record;
    struct activity *calls; /* in progress, the main thread's first */
    size_t call_count;
    struct activity *commands; /* in flight, the oldest of each queue first */
    size_t command_count;
    struct activity last_call;         /* the main thread's, or else another's; `api` may be NULL */
    struct indexed_description *index; /* sorted by address */
    size_t index_length;
};

/* Whether the process is still running the program that made the record. */
bool record_is_in_use(const char *path);

/* False if the file is no record. A wild store of the program's may have damaged one, so nothing in it is trusted. */
bool last_state_read(struct last_state *state, const char *path);
void last_state_free(struct last_state *state);

/* As site_resolve() would have in the process. */
size_t last_state_resolve(const struct last_state *state, const struct activity *activity, struct location *frames,
                          size_t capacity);
