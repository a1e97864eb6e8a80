/* Suppression files. Each line hides the findings that meet all its conditions:
 *
 *     rule=leak file=legacy_*.c   # a comment
 */
#pragma once

#include "base/text.h"
#include "report/config/complaint.h"
#include "report/diagnostic.h"

enum { MAX_SUPPRESSION_FILE_SIZE = 1 << 20 };

/* Start from {0}. */
struct suppressions {
    struct suppression *items;
    size_t count, capacity;
};

/* Add to the list. A bad line gets a complaint and is left out. Return whether all was well. */
bool suppressions_load(struct suppressions *list, const char *path, complaint *complain);
bool suppressions_parse(struct suppressions *list, char *text, const char *path, complaint *complain);

void suppressions_free(struct suppressions *list);

/* Looks only at the rule, the kernel, the location and the stack. */
bool suppressions_match(const struct suppressions *list, const struct diagnostic *diagnostic);

/* A line that hides this finding even after edits have moved it. Files inside `folder` get relative names. */
void suppression_format(struct text *line, const struct diagnostic *diagnostic, const char *folder);
