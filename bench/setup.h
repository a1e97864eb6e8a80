/* What each benchmark program starts with. A call that fails ends the program. */
#pragma once

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((noreturn)) void fail(const char *what, cl_int status);

static inline void check(const char *what, cl_int status)
{
    if (status != CL_SUCCESS)
        fail(what, status);
}

/* A GPU if there is one. */
cl_device_id find_device(void);

cl_program build_program(cl_context context, const char *source, const char *options);

#ifdef __cplusplus
}
#endif
