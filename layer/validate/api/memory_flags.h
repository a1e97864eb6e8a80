/* The flags, sizes and host pointers with which memory is created and mapped. */
#pragma once

#include "call/call.h"
#include "objects/memory.h"

enum {
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    FIRST_VENDOR_FLAG = 2 * CL_MEM_KERNEL_READ_AND_WRITE,
};

void check_memory_flags(struct call *call, cl_mem_flags flags);
bool host_pointer_has_contents(cl_mem_flags flags);
void check_host_pointer(struct call *call, cl_mem_flags flags, const void *host_ptr);

/* For memory that is neither a view nor imported. */
void check_immutable_contents(struct call *call, cl_mem_flags flags);
void check_allocation_size(struct call *call, cl_mem_flags flags, size_t size);

/* For a sub-buffer, or an image of a buffer. */
void check_view_flags(struct call *call, cl_mem_flags flags, const struct memory *whole);

/* Against CL_MEM_HOST_*. */
void check_host_access(struct call *call, const struct memory *memory, bool host_reads, bool host_writes);

void report_immutable_written(struct call *call, const struct memory *memory);

/* For a command other than a launch. */
static inline void check_mutable(struct call *call, const struct memory *memory, enum use use)
{
    if (UNLIKELY(memory->flags & MEMORY_IMMUTABLE) && use != USE_READ)
        report_immutable_written(call, memory);
}

void check_pipe(struct call *call, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                const void *properties);
void check_map_flags(struct call *call, cl_map_flags flags);
void check_migration_flags(struct call *call, cl_mem_migration_flags flags);
void check_svm_allocation(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment);
void explain_svm_allocation(struct call *call, cl_svm_mem_flags flags, cl_uint alignment);
void check_fill_pattern(struct call *call, const void *pattern, size_t pattern_size, size_t offset, size_t size);

/* After the driver's answer, for the bits that an extension might have defined. */
void explain_memory_flags(struct call *call, cl_mem_flags flags);
