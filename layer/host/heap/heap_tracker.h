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

struct heap_tracker_status {
    bool may_have_stale_records; /* of blocks that were freed past the tracker; those that it holds back are certain */
    bool holds_few_blocks;       /* because the process's memory is limited */
    bool has_run_out;            /* of memory for records */
};

struct heap_tracker {
    /* From now on freed blocks are held back for a while. `capture` is called when a watched block is freed.
     * False if the tracker does not see the program's allocations. */
    bool (*attach)(const struct site *(*capture)(const struct caller *));

    /* The block that holds `address`. */
    bool (*find)(uintptr_t address, bool watch, struct heap_block *block);

    /* While it is paused, what the calling thread allocates stays unknown. */
    void (*pause)(bool is_paused);

    /* So does what the code between these addresses gets from malloc() and calloc(). */
    void (*ignore)(uintptr_t start, uintptr_t end);

    struct heap_tracker_status (*status)(void);
};

/* The number changes with these structures. */
#define HEAP_TRACKER focal_heap_tracker_3
#define HEAP_TRACKER_NAME "focal_heap_tracker_3"
