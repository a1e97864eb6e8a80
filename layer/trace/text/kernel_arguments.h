/* The arguments of a kernel as text, by their names and their types in the kernel's source. */
#pragma once

#include "call/decode.h"
#include "objects/kernel.h"

/* "(factor=2.5)", for what clSetKernelArg is given. `kernel` may be NULL, and `index` out of range. */
void write_kernel_argument(const struct decoder *decoder, const struct kernel *kernel, cl_uint index, const void *value,
                           size_t size);

/* "(data=buffer#1, factor=2.5)", for those that have been set. */
void write_launch_arguments(const struct decoder *decoder, const struct kernel *kernel);
