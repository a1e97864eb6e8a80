/* The name given to clCreateKernel. */
#pragma once

#include "call/call.h"
#include "objects/program.h"

/* After the driver's answer. */
void explain_kernel_name(struct call *call, const struct program *program, const char *name);
