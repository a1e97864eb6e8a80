/* FOCAL_OPTIONS. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum level { LEVEL_DEFAULT, LEVEL_FULL };

struct options {
    enum level level;
    bool sync;
    bool poison;       /* fill new allocations with NaNs */
    size_t guard_size; /* bytes on each side of an allocation */
    bool cache;        /* keep the results of type probes between runs */
};

/* Constant once report_start() has returned. */
extern struct options options;
