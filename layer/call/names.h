/* OpenCL's constants as text. Use the results within the expression that made them. */
#pragma once

#include <CL/cl.h>

struct name {
    char text[192];
};

/* "CL_OUT_OF_RESOURCES (-5)" */
struct name error_name(cl_int status);

/* "CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR" */
struct name memory_flags_name(cl_mem_flags flags);
struct name device_type_name(cl_device_type type);
struct name queue_flags_name(cl_command_queue_properties flags);
struct name map_flags_name(cl_map_flags flags);
struct name migration_flags_name(cl_mem_migration_flags flags);

/* "CL_DEVICE_NAME", or "0x4a7b" for one that constants.def does not have. */
struct name constant_name(cl_ulong constant);

/* "64 x 8" */
struct name extent_name(const size_t *extent, size_t count);

/* "kernel 'scale'", or the name of the API. */
struct origin;
struct name command_name(const struct origin *origin);
