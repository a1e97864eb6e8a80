/* The shared allocations that a kernel may reach through a pointer that it finds in memory. */
#pragma once

#include "objects/kernel.h"

/* Sorted by address, and each only once. Each is kept. */
struct allocation_list {
    struct memory **items;
    size_t count, capacity;
};

struct allocation_list reachable_allocations(const struct kernel *kernel);
void allocation_list_free(struct allocation_list *list);
