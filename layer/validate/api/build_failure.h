/* Builds that fail. Each draws one finding, however much the program goes on to do with it. */
#pragma once

#include "call/call.h"
#include "objects/origin.h"
#include "objects/program.h"

/* For one of those devices (see devices_of_build): another may have kept the failure of an earlier build. */
bool has_build_failed(const struct context *context, uint64_t devices, cl_program handle);

/* The logs of all the devices as a new string, or NULL if there are none. */
char *read_build_log(const struct context *context, cl_program handle);

bool blames_build_options(cl_int status);

/* All but the origin may be NULL or 0. */
struct failed_build {
    const struct origin *origin;
    const struct context *context;
    struct program *program;
    const char *options, *log;
    cl_int status;
};

/* Says nothing if this build of the program has had its finding. Returns whether the user has been given an error. */
bool report_failed_build(const struct failed_build *build);

/* For a call that needs the outcome of the program's build. If that has failed with an error of its own, marks the
 * call as stemming from it, and returns true. */
bool attribute_to_failed_build(struct call *call, const struct program *program);

/* After the driver's answer. */
void explain_missing_executable(struct call *call, struct program *program);
