/* An element count given for a byte count. */
#pragma once

#include "host/variables/variable.h"
#include "validate/host/memory.h"

/* The host array that a transfer lies in. */
struct host_array {
    const struct variable *variable; /* NULL for a heap block */
    uintptr_t start;
    size_t size, element_size;
};

void check_count_for_bytes(struct call *call, const struct host_transfer *transfer, const struct host_array *array);
