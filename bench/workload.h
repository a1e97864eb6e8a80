/* The timed loops. measure.c runs them; calls.c and bindings.cpp each make the same calls in their own style. */
#pragma once

#include "setup.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FINISH_EVERY = 100, WRITE_SIZE = 64, BUFFER_SIZE = 1024 };

/* Given for a float it draws a finding, and unlike other small ints it is no denormal, which would slow the kernel. */
enum { INT_FOR_FLOAT = 0 };

/* What one thread works with. The kernel is step_once(global float *data, float scale, float shift). */
struct lane {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    size_t items;
    bool faulty;
};

typedef void workload(const struct lane *lane, long count);
workload set_arguments, launch, launch_and_finish, write_buffer, create_buffer;

#ifdef __cplusplus
}
#endif
