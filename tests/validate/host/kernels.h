/* Shared by the scenarios about host variables. */
#pragma once

#include "harness/fixture.h"

/* A kernel whose argument 0 is called 'value'. */
#define KERNEL_TAKING(type) make_kernel("kernel void take(" #type " value) {}")

#define READ(buffer, size, pointer) clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, pointer, 0, NULL, NULL)
#define WRITE(buffer, size, pointer) clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, pointer, 0, NULL, NULL)

/* Optimising clang says where a variable is only if its address goes straight into a call, as it would in a program. */
void *choose(bool first, void *if_first, void *otherwise);
#define EITHER(faulty_pointer, correct_pointer) choose(faulty, faulty_pointer, correct_pointer)

#ifdef __OPTIMIZE__
#define NEEDS_UNOPTIMISED_CODE() scenario_skip("an optimiser keeps pointers and array lengths in registers")
#else
#define NEEDS_UNOPTIMISED_CODE() (void)0
#endif
