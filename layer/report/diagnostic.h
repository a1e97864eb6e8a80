/* A finished finding, as the layer writes it and the command reads it back. It owns nothing. */
#pragma once

#include "report/location.h"
#include "report/output/process.h"
#include "report/rules/rules.h"

#include <stddef.h>

enum { MAX_STACK_DEPTH = 32 };

struct note {
    const char *message;
    bool has_location;
    struct location location;
    const char *source; /* the line at `location`; only for kernel code */
};

/* Only `rule` and `message` are never NULL. */
struct diagnostic {
    const char *rule;
    enum severity severity;
    uint64_t id; /* from diagnostic_identity() and the message */
    const char *api, *kernel, *message, *help;
    bool has_argument, has_work_item;
    unsigned argument;        /* the index of the kernel's argument that it is about */
    uint64_t work_item[3];    /* a global id */
    struct location location; /* the first frame that is no wrapper, unless it is in a kernel */
    const char *source;       /* the line at `location`, as output/source_line.h cuts it */
    const struct note *notes;
    size_t note_count;
    const struct location *stack;
    size_t depth;
    struct process process;
    const char
        *leftover; /* such as "a buffer of 64 bytes": the text has only this, in the list of output/leftovers.h */
};

/* What a summary says. */
struct totals {
    uint64_t findings[SEVERITY_ERROR + 1];
    uint64_t repeats, suppressed, unguarded;
    const struct unchecked *unchecked;
    size_t unchecked_count;
    const char *loss; /* why findings may be missing, or NULL */
};
