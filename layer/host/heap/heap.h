/* Heap blocks, as the preloaded tracker or AddressSanitizer knows them. */
#pragma once

#include "base/macros.h"
#include "host/heap/heap_tracker.h"

/* NULL unless it was preloaded. */
extern const struct heap_tracker *heap_tracker;

bool heap_is_tracked(void);

/* False for other memory, and when neither is present. Watching a block makes the tracker keep the site of its free. */
bool heap_find(uintptr_t address, bool watch, struct heap_block *block);

/* Whether a block that heap_find() gave earlier, and no longer gives, has certainly been freed. */
bool heap_records_are_exact(void);

/* Leaves out the blocks that the library with this function allocates for itself. It must stay loaded. */
void heap_ignore_library_of(uintptr_t function);

/* Around calls in which the driver allocates for itself: holding its blocks back would cost more than the calls do. */
static inline void heap_pause(bool is_paused)
{
    if (UNLIKELY(heap_tracker))
        heap_tracker->pause(is_paused);
}

/* NULL if not known. */
const struct site *heap_block_allocated_at(const struct heap_block *block);
const struct site *heap_block_freed_at(const struct heap_block *block);
