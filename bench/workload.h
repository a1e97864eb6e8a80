/* The timed loops. measure.c runs them; calls.c and bindings.cpp each make the same calls in their own style. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FINISH_EVERY = 100, WRITE_SIZE = 64, BUFFER_SIZE = 1024 };

/* The bits of 1.0f. Given as an int they draw a finding, yet the kernel computes the same. */
enum { ONE_AS_INT = 0x3f800000 };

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

__attribute__((noreturn)) void fail(const char *what, cl_int status);

static inline void check(const char *what, cl_int status)
{
    if (status != CL_SUCCESS)
        fail(what, status);
}

#ifdef __cplusplus
}
#endif
