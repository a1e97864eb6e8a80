/* poison=1: filling new memory with a value that no result should depend on. */
#pragma once

#include "call/call.h"
#include "instrument/guard/guard.h"

/* Every byte. A NaN as half, float and double, and -1 as any signed integer. */
enum { POISON = 0xff };

/* If the call has created one without contents, these replace its result with one that is filled through
 * CL_MEM_COPY_HOST_PTR, which needs no queue. They return the guard that hides the flag, or NULL. */
struct guard *poison_buffer(struct call *call, cl_mem_flags flags, size_t size);
struct guard *poison_image(struct call *call, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape);

/* For the result of clSVMAlloc. */
void poison_svm(const struct call *call, cl_svm_mem_flags flags, size_t size);
