/* The heap blocks of the process, found by any address in them. Thread-safe, safe across fork(), and keeps errno. */
#pragma once

#include "host/heap/heap_tracker.h"

struct record {
    struct heap_block block;
    bool watched; /* a command has used the block, so it is worth knowing where it is freed */
};

bool table_create(void);

enum table_result {
    TABLE_ADDED,
    TABLE_REPLACED, /* a stale record had the same start */
    TABLE_FULL,     /* there is no memory for the record, so the block stays unknown */
};

enum table_result table_add(const struct record *record);

enum table_action { TABLE_LOOK, TABLE_REMOVE, TABLE_MARK_FREED };

/* Acts on the block that starts at `start`. `record` gets it as it was before. */
bool table_visit(uintptr_t start, enum table_action action, uintptr_t return_address, struct record *record);

void table_set_free_site(uintptr_t start, const struct site *site);

bool table_find(uintptr_t address, bool watch, struct heap_block *block);
