/* One command of the layer's: one pass over a few checked arguments of a batch. */
#pragma once

#include "instrument/guard/batch.h"

struct round {
    struct batch *batch;
    size_t first, count; /* at most ARGUMENTS_PER_CHECK */
    enum pass pass;
};

/* As an OpenCL kernel, and as a native kernel, which also reports what it finds. */
cl_int enqueue_round_on_device(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event);
cl_int enqueue_round_on_host(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event);

/* A batch's kernel, and its ledger on the device. */
bool device_check_open(struct batch *batch);
bool device_check_clear(struct batch *batch);
void device_check_close(struct batch *batch);
