/* How the processes of a run ended. Each sends its pidfd, since most of them are not children of this one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct exits {
    int folder, socket; /* -1 if they could not be opened */
    struct watched_process *running;
    size_t running_count, capacity;
    struct json_t *statuses; /* wait statuses, by the names of crash records */
};

void exits_open(struct exits *exits, const char *folder);
void exits_close(struct exits *exits);

/* Takes in new processes, and notes which have ended. Does not block. */
void exits_update(struct exits *exits);

/* Both are false if the kernel has not told. */
bool exits_is_running(const struct exits *exits, const char *record_name);
bool exits_find(const struct exits *exits, const char *record_name, int *wait_status);
