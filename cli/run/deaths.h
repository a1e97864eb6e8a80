/* Turns the processes of a run that did not reach their end into findings. */
#pragma once

#include "report/config/options.h"
#include "report/rules/rules.h"
#include "run/child.h"
#include "run/last_state.h"

struct death {
    struct last_state state;
    bool is_explained; /* the wait status is known */
    int wait_status;
    enum rule rule;
    enum severity severity;
};

struct deaths {
    struct death *items;
    size_t count, capacity;
};

/* Reads the crash records in `folder`, once `child` has ended. Keeps the deaths that deserve a finding. */
void deaths_collect(struct deaths *deaths, const char *folder, struct exits *exits, const struct child *child);
void deaths_free(struct deaths *deaths);

/* Prints them, and appends them to the logs of this run, of the runs above it, and of each process's json_path. */
bool deaths_report(const struct deaths *deaths, const struct options *options, const struct child *child);
