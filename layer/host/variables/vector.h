/* The std::vector behind an address, even if helpers have passed it on as a plain pointer. Unoptimised code only. */
#pragma once

#include "host/stack/stack.h"
#include "host/variables/variable.h"

struct host_vector {
    const struct variable *variable;
    const struct host_type *element; /* NULL unless it is made of numbers */
    uintptr_t start;
    size_t size, capacity; /* in bytes */
};

/* Searches the statements of the calling functions for a vector whose storage holds `address`. */
bool find_vector(const struct stack *stack, uintptr_t address, struct host_vector *vector);
