/* Recording the memory object that a call has returned. */
#pragma once

#include "call/call.h"
#include "objects/memory.h"

/* `whole` is what it is a view of, or NULL. Returns NULL if the call has failed. */
struct memory *record_memory(struct call *call, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                             struct memory *whole, const void *host_ptr);

/* For one whose contents come from elsewhere, and whose type and size only the driver knows. */
void record_imported_memory(struct call *call);
