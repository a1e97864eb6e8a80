/* How findings become an exit status, in `focal run` and `focal report` alike. */
#pragma once

#include "log/findings.h"

/* As with env and timeout, the status for a failure of the command itself. */
enum { EXIT_UNCHECKED = 125 };

struct verdict {
    bool can_fail;
    enum severity threshold;
    int status;
};

/* These exit on a bad value. */
void verdict_set_threshold(struct verdict *verdict, const char *value);
void verdict_set_status(struct verdict *verdict, const char *value);

/* Where findings could fail a run, so does the chance that some are missing. */
int verdict_judge(const struct verdict *verdict, const struct findings *findings);
