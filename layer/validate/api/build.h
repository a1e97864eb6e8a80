/* Programs: their sources, builds and kernel names. */
#pragma once

#include "call/call.h"
#include "objects/origin.h"
#include "objects/program.h"

/* Returns whether all the strings can be read. */
bool check_sources(struct call *call, cl_uint count, const char **strings, const size_t *lengths);
void check_binaries(struct call *call, cl_uint count, const size_t *lengths, const unsigned char **binaries);

void check_buildable(struct call *call, const struct program *program, bool only_compiles);

/* Returns whether the program may be built again. */
bool check_rebuild(struct call *call, const struct program *program);

/* A bit for each of the context's first devices that is in the list, or for all if there is none. */
uint64_t devices_of_build(const struct context *context, cl_uint count, const cl_device_id *list);

/* For one of those devices: another may have kept the failure of an earlier build. */
bool has_build_failed(const struct context *context, uint64_t devices, cl_program handle);

/* The logs of all the devices as a new string, or NULL if there are none. */
char *read_build_log(const struct context *context, cl_program handle);

/* Says nothing if this build of the program, which may be NULL, has had its finding. */
void report_failed_build(const struct origin *origin, struct program *program, const char *log);

/* After the driver's answer. */
void explain_build(struct call *call, const struct program *program, const char *options, const char *log);
void explain_missing_executable(struct call *call, const struct program *program);
void explain_kernel_name(struct call *call, const struct program *program, const char *name);
