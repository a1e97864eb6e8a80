/* What libfocal_heap.so offers to the layer, which finds it with dlsym. */
#pragma once

#include "host/stack/site.h"

#include <stdbool.h>

struct heap_block {
    uintptr_t start;
    size_t size;
    uintptr_t serial; /* tells blocks at one address apart; 0 if they cannot be */
    bool freed;
    uintptr_t allocated_by, freed_by; /* return addresses, or 0 */
    const struct site *freed_at;      /* only for a watched block */
};

struct heap_tracker {
    /* From now on freed blocks are held back for a while. `capture` is called when a watched block is freed.
     * False if the tracker does not see the program's allocations. */
    bool (*attach)(const struct site *(*capture)(const struct caller *));

    /* The block that holds `address`. */
    bool (*find)(uintptr_t address, bool watch, struct heap_block *block);

    /* While it is paused, what the calling thread allocates stays unknown. */
    void (*pause)(bool is_paused);
};

/* The number changes with these structures. */
#define HEAP_TRACKER focal_heap_tracker_2
#define HEAP_TRACKER_NAME "focal_heap_tracker_2"
