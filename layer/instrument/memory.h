/* The points at which instrumentation takes part in creating, querying, moving and freeing memory. */
#pragma once

#include "call/command.h"

/* What the layer has done to memory that has no record yet. Start from {0}. */
struct allocation {
    struct guard *guard;
};

/* In place of the driver's call. Each returns whether it has set the call's result; if not, forward the call as it is.
 * `properties` is NULL or empty. */
bool instrument_create_buffer(struct allocation *allocation, struct call *call, const cl_mem_properties *properties,
                              cl_mem_flags flags, size_t size, const void *contents);
bool instrument_create_svm(struct allocation *allocation, struct call *call, cl_svm_mem_flags flags, size_t size,
                           cl_uint alignment);

/* After that, for memory without properties. The first two may replace the call's result. */
void instrument_fill_buffer(struct allocation *allocation, struct call *call, cl_mem_flags flags, size_t size);
void instrument_fill_image(struct allocation *allocation, struct call *call, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *shape);
void instrument_fill_svm(const struct call *call, cl_svm_mem_flags flags, size_t size);

/* Last, with the new record, which may be NULL. */
void instrument_new_memory(struct memory *memory, const struct allocation *allocation);

/* Whether the driver knows it as larger than the application does. */
bool instrument_is_padded(const struct memory *memory);

/* The buffer that really has the bytes of `handle`, whose record may be NULL. It has the sub-buffers too, and is
 * destroyed last. */
cl_mem instrument_real_buffer(const struct memory *memory, cl_mem handle);

/* Before a sub-buffer is made of a real buffer that is not the parent itself. Gives the region within that. */
cl_buffer_region instrument_real_region(const struct memory *parent, cl_buffer_region region);

/* The buffer to give the driver for a valid image of `handle`, whose record may be NULL. */
cl_mem instrument_buffer_for_image(const struct memory *buffer, cl_mem handle);

/* Around clGetMemObjectInfo, and the second also after clGetImageInfo. They accept NULL for record and value. */
cl_mem instrument_memory_to_ask(const struct memory *memory, cl_mem handle, cl_mem_info name);
void instrument_correct_memory_info(const struct memory *memory, cl_mem_info name, void *value);

/* Before a migration whose objects have been checked. Returns the flags to give the driver. */
cl_mem_migration_flags instrument_migration(const struct command *command, cl_uint count, const cl_mem *objects,
                                            cl_mem_migration_flags flags);

/* Before clSVMFree. True if the layer frees the allocation itself, once no check needs it. Accepts NULL. */
bool instrument_free_svm(struct memory *allocation);

/* For a command that frees the allocation. Returns the pointer that the driver knows. */
void *instrument_enqueue_free_svm(struct memory *allocation);
