/* Allocating memory with room for a guard zone on each side.
 *
 * The application's buffer is a sub-buffer of a larger one. PoCL treats sub-buffers differently (it makes no images of
 * them, for one), so on its CPU devices it is a buffer over the middle of a block of host memory instead. */
#pragma once

#include "call/call.h"
#include "instrument/guard/guard.h"
#include "objects/memory.h"

/* Whether the devices work on host memory in place, so that a native kernel can check it. */
bool guards_are_on_host(const struct context *context);

/* Each of these two sets the call's result and returns its guard. With NULL, make the call as the application did.
 * `properties` is NULL or empty. */
struct guard *pad_buffer(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                         const void *contents);
struct guard *pad_svm(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment);

/* Counts a buffer or shared allocation that got no zones. Its contents are watched all the same. */
void note_unpadded(struct memory *memory);

/* Before a sub-buffer is made of a parent that has an outer buffer. Gives the region within that; one that was out of
 * bounds stays so. */
cl_buffer_region prepare_sub_buffer(const struct memory *parent, cl_buffer_region region);

/* Before the application's last release of a memory object goes to the driver. */
void release_padding(struct memory *memory);
