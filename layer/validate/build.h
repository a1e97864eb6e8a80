/* Programs: their sources, builds and kernel names. */
#pragma once

#include "state/origin.h"
#include "state/program.h"
#include "validate/call.h"

/* Returns whether all the strings can be read. */
bool check_sources(struct call *call, cl_uint count, const char **strings, const size_t *lengths);
void check_binaries(struct call *call, cl_uint count, const size_t *lengths, const unsigned char **binaries);

/* Returns whether the program may be built again. */
bool check_rebuild(struct call *call, const struct program *program);

/* Prints the log of each device on which the build has failed. `handle` may be NULL. Returns false if none has. */
bool report_failed_build(const struct origin *origin, cl_program handle, bool has_surely_failed);

/* After the driver's answer. */
void explain_build(struct call *call, const struct program *program, const char *options);
void explain_missing_executable(struct call *call, const struct program *program);
void explain_kernel_name(struct call *call, const struct program *program, const char *name);
