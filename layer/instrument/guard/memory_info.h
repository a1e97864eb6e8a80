/* Keeps padding and poison out of the answers of clGetMemObjectInfo. */
#pragma once

#include "objects/memory.h"

/* What tells how a buffer was created, which a sub-buffer would answer differently. */
bool is_asked_of_outer_buffer(cl_mem_info name);

/* Corrects the driver's answer about memory whose root has a guard. */
void correct_memory_info(const struct memory *memory, cl_mem_info name, void *value);
