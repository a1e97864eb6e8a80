/* Writing to descriptors in a process that may close or replace any of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tells open files apart. 0 for a closed descriptor. */
uint64_t descriptor_identity(int descriptor);

/* One write(), unless the system takes less. Raises no signal. On failure, errno says why. */
bool descriptor_write(int descriptor, const char *bytes, size_t length);
