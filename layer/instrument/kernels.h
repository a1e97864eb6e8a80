/* The points at which instrumentation hears of programs and kernels. */
#pragma once

#include "objects/kernel.h"

/* Before a program is built or compiled. */
void instrument_new_build(struct program *program);

/* After the driver has accepted each. Both accept NULL for their first argument. */
void instrument_exec_info(struct kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value);
void instrument_clone(struct kernel *clone, const struct kernel *original);
