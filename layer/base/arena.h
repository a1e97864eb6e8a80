/* Memory that is freed all at once. Start from {0}. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *newest;
};

/* Zeroed. NULL when memory has run out. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);
void arena_free(struct arena *arena);
