#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies from an address that may be garbage. False if it is not readable. Costs a system call. */
bool peek(void *copy, const void *address, size_t size);
