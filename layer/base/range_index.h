/* Numbered ranges, which may overlap, found by a key in them. Start from {0}, add all, sort once, then search. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct indexed_range {
    uint64_t start, end;
    size_t number;
    uint64_t highest_end; /* of this range and those before it */
};

struct range_index {
    struct indexed_range *ranges;
    size_t count, capacity;
};

/* False if memory has run out. */
bool range_index_add(struct range_index *index, uint64_t start, uint64_t end, size_t number);
void range_index_sort(struct range_index *index);

/* The next range that holds `key`, or NULL. Later starts come first, and of equal starts the lower numbers. */
const struct indexed_range *range_index_next(const struct range_index *index, uint64_t key,
                                             const struct indexed_range *previous);

#define FOR_EACH_RANGE_AT(range, index, key) \
    for (const struct indexed_range *(range) = NULL; ((range) = range_index_next(index, key, range));)
