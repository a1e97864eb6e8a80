/* What a launch gives a twin beside the original's arguments: sizes, the table of allocations, and shadow memory. */
#pragma once

#include "instrument/twin/launch.h"

/* A launch in which only the memory that it can reach is filled in. NULL when memory has run out. */
struct twin_launch *twin_launch_create(const struct twin *twin, const struct kernel *original);

/* All the local memory that the twin needs. */
size_t twin_local_bytes(const struct twin_launch *launch, const struct kernel *original);

/* Sets the parameters that the original lacks. */
cl_int twin_set_inputs(const struct twin_launch *launch, struct twin_kernel *kernel, const struct kernel *original);
