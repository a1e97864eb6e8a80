/* Correct programs, made at random. They check every status, and every byte that they read back. */
#pragma once

#include "harness/scenario.h"

#include <CL/cl.h>

enum { NAP_US = 50 }; /* between two looks at what another thread does */

#define OK(call) EXPECT((call) == CL_SUCCESS)

/* On all devices of the context. It releases all that it creates. */
void valid_run(cl_context context, unsigned seed, unsigned steps);

/* For a scenario that runs such a program, which sometimes polls an event instead of waiting for it. */
#define POLLS .notes = {"sync/polled-order"}
