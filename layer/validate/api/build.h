/* The sources, binaries and devices of a build. */
#pragma once

#include "call/call.h"
#include "objects/program.h"

/* Returns whether all the strings can be read. */
bool check_sources(struct call *call, cl_uint count, const char **strings, const size_t *lengths);
void check_binaries(struct call *call, cl_uint count, const size_t *lengths, const unsigned char **binaries);

void check_buildable(struct call *call, const struct program *program, bool only_compiles);

/* Returns whether the program may be built again. */
bool check_rebuild(struct call *call, const struct program *program);

/* The bits of context_device_bit() for a device_list. */
uint64_t devices_of_build(const struct context *context, cl_uint count, const cl_device_id *list);

/* After the driver has refused to start a build. `program` is NULL if the call was to create it. */
void explain_build(struct call *call, const struct program *program);
