/* A finished finding, as the layer writes it and the command reads it back. It owns nothing. */
#pragma once

#include "report/location.h"
#include "report/output/process.h"
#include "report/rules/rules.h"

#include <stddef.h>

struct note {
    const char *message;
    bool has_location;
    struct location location;
};

/* How much of a finding the text has. JSON always has all of it. */
enum detail { DETAIL_FULL, DETAIL_HEADLINE, DETAIL_NONE };

/* Only `rule` and `message` are never NULL. */
struct diagnostic {
    const char *rule;
    enum severity severity;
    uint64_t id; /* the same for findings of one rule, location and message */
    const char *api, *kernel, *message, *help;
    struct location location;
    const char *source; /* the line at `location` */
    const struct note *notes;
    size_t note_count;
    const struct location *stack;
    size_t depth;
    struct process process;
    enum detail detail;
};

/* What a summary counts. */
struct totals {
    uint64_t findings[SEVERITY_ERROR + 1];
    uint64_t repeats, suppressed, unguarded;
};
