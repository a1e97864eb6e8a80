/* The host memory behind CL_MEM_USE_HOST_PTR. Memory objects whose host memory overlaps are aliases. */
#pragma once

#include "host/heap/lifetime.h"
#include "objects/memory.h"

struct backing {
    uintptr_t address;
    struct lifetime lifetime; /* level full */
    atomic_bool has_aliases;

    /* backing.c's. */
    struct memory *memory;
    struct region *region;
    struct backing *next, **previous;
};

void backing_add(struct memory *root, const void *pointer, struct lifetime lifetime);

/* Stores the aliases of a root, and returns how many. Call object_remove_dependent() on each. */
size_t backing_aliases(const struct memory *root, struct memory **aliases, size_t capacity);

/* Whether a memory object may be using any of this host memory. */
bool backing_touches(struct box box);
