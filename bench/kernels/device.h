/* What main.c needs of a device. opencl.c and cuda.cu each provide it, and end the program if a call fails. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FOR_EACH_KERNEL(X) X(scale) X(smooth) X(add_up) X(multiply) X(scatter) X(sparse_rows) X(histogram) X(follow)

enum { GROUP_SIZE = 256 };

extern const char *const kernel_names[];

/* Each array has `side` * `side` values. `path` is that of kernels.cl. */
void device_open(const char *path, int side, const int *out, const float *in, const int *index);

/* Waits for its end. */
void device_run(size_t kernel);

void device_read(int *out);

#ifdef __cplusplus
}
#endif
