/* Sets a range of a hidden buffer to one byte, in as many commands as that takes. */
#pragma once

#include "instrument/check.h"

/* NVIDIA's driver hangs or fails on a fill of 2 GiB or more. */
enum { LARGEST_FILL = 1 << 30 };

struct fill {
    cl_mem buffer;
    size_t start, end;
    cl_uchar byte;
};

unsigned fill_command_count(struct fill fill);
cl_int fill_enqueue(cl_command_queue queue, struct fill fill, unsigned index, struct command_events events);
