#pragma once

#include "dispatch/forward.h"
#include "objects/memory.h"

/* Records the call's result, if there is one. With CL_MEM_USE_HOST_PTR, `host_ptr` backs it. */
struct memory *record_memory(struct call *call, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                             struct memory *whole, const void *host_ptr);

/* For an object whose memory comes from outside OpenCL, and which only the driver can describe. */
cl_mem end_import(struct call *call, cl_int *errcode_ret);
