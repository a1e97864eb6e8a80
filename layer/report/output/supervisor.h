/* The layer's link to the `focal run` commands above this process. They do not use FOCAL_OPTIONS for it, so that it
 * leaves json_path alone and survives a script that sets its own options. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define RUN_LOGS_VARIABLE "FOCAL_RUN_LOGS"     /* files that get every line of JSON, separated by colons */
#define RUN_STDERR_VARIABLE "FOCAL_RUN_STDERR" /* descriptor_identity() of the command's stderr */
#define RUN_LAYERS_VARIABLE "FOCAL_RUN_LAYERS" /* a copy of OPENCL_LAYERS */

enum { MAX_NESTED_RUNS = 4 };

void supervisor_connect(void);

/* The log of the nearest `focal run`, beside which the other files of that run lie; or NULL. */
const char *supervisor_log(void);

/* Returns whether anybody got it. */
bool supervisor_send(const char *line, size_t length);

/* Whether this process's stderr is still the one that the user of `focal run` is watching. */
bool supervisor_shares_stderr(void);
