/* Suppression files. Each line hides the findings that meet all its conditions:
 *
 *     rule=leak file=legacy_*.c   # a comment
 */
#pragma once

#include "base/text.h"
#include "report/config/problem_printer.h"
#include "report/diagnostic.h"

enum { MAX_SUPPRESSION_FILE_MIB = 256 };

enum condition {
    BY_RULE,
    BY_KERNEL,
    BY_ARGUMENT,
    BY_FUNCTION,
    BY_FILE,
    BY_MODULE,
    BY_API,
    BY_SOURCE,
    BY_STACK,
    BY_CALLER, /* the only one that a line may have several times */
};

struct suppression {
    char *line;                    /* owns the values */
    const char *values[BY_CALLER]; /* NULL for no condition */
    const char **callers;          /* innermost first */
    size_t caller_count, caller_capacity;
};

/* Start from {0}. */
struct suppressions {
    struct suppression *items;
    size_t count, capacity;
    bool needs_source;
    struct suppression_index *index; /* one block */
};

/* Adds to the list. A bad line gets a message and is left out. Returns whether all was well. */
bool suppressions_load(struct suppressions *list, const char *path, problem_printer *print_problem);
void suppressions_free(struct suppressions *list);

/* Does not look at the message, the notes or the process. */
bool suppressions_match(const struct suppressions *list, const struct diagnostic *diagnostic);

/* Whether the glob names the function, the file or the module, as in `stack=`. */
bool frame_matches(const char *glob, const struct location *frame);

/* A line that hides this finding and no other, even after edits have moved it. Files in `folder` get relative names. */
void suppression_format(struct text *line, const struct diagnostic *diagnostic, const char *folder);

/* For suppressions.c: builds the index anew. False without memory, when matching is slow but still right. */
bool suppressions_index(struct suppressions *list);

/* What `caller=` calls a frame. */
static inline const char *caller_name(const struct location *frame)
{
    return frame->function ? frame->function : frame->module ? frame->module : "";
}
