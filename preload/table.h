/* The heap blocks of the process, found by any address in them. Thread-safe, safe across fork(), and keeps errno. */
#pragma once

#include "host/heap/heap_tracker.h"

struct record {
    struct heap_block block;
    bool watched;
};

bool table_create(void);

/* Without memory for its record, a block stays unknown. */
void table_add(const struct record *record);

enum table_action { TABLE_LOOK, TABLE_REMOVE, TABLE_MARK_FREED };

/* Acts on the block that starts at `start`. `record` gets it as it was before. */
bool table_visit(uintptr_t start, enum table_action action, uintptr_t return_address, struct record *record);

void table_set_free_site(uintptr_t start, const struct site *site);

bool table_find(uintptr_t address, bool watch, struct heap_block *block);
