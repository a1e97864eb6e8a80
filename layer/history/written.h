/* Which bytes of a buffer may have been written. Where it is vague, it calls too much written, never too little.
 *
 * A root that has `is_written` set counts as written all over, and has no need of ranges. */
#pragma once

#include "objects/memory.h"

enum { MAX_WRITTEN_RANGES = 8 };

/* In order, with gaps between them. */
struct written_ranges {
    size_t count;
    struct byte_range {
        size_t start, end;
    } ranges[MAX_WRITTEN_RANGES + 1];
};

/* The range may be empty, for a command that might have written, but did not. */
void written_add(struct memory *root, size_t start, size_t end);

/* Whether any command has been given the root to write. */
bool is_partly_written(const struct memory *root);

struct written_ranges written_ranges_of(struct memory *root);

/* Past the limit, the smallest gap is closed. */
void ranges_add(struct written_ranges *written, size_t start, size_t end);
