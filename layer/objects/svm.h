/* SVM and USM allocations, found by any pointer into them. */
#pragma once

#include "objects/memory.h"

struct memory *svm_add(void *pointer, cl_mem_object_type type, cl_mem_flags flags, size_t size, struct context *context,
                       const char *api, const struct site *site);

/* Ends the application's use of it. */
void svm_remove(struct memory *allocation, const struct site *site);

/* The allocation, not yet freed, that `pointer` lies in. */
struct memory *svm_find(const void *pointer);

/* The freed allocation that started at `pointer`. The address may since have become plain host memory. */
struct memory *svm_find_freed(const void *pointer);

static inline size_t svm_offset(const struct memory *allocation, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)LOAD(allocation->object.handle);
}

/* Whether the host may use it without mapping it. */
static inline bool svm_is_fine_grained(const struct memory *allocation)
{
    return allocation->type == MEMORY_USM ||
           (allocation->type == MEMORY_SVM && (allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER));
}
