/* Sets a range of a hidden buffer to one byte, in as many commands as that takes. */
#pragma once

#include "instrument/check.h"

/* NVIDIA's driver hangs or faults on a fill of 2 GiB or more, and seems to count patterns from the buffer's start in 32
 * bits. So a fill goes in pieces, and ends within that many patterns. */
enum { LARGEST_FILL = 1 << 30, LONG_PATTERN = 16 };
#define LARGEST_FILLED_BUFFER ((uint64_t)INT32_MAX * LONG_PATTERN)

/* One that ends past 2 GiB is widened to whole long patterns, for which the buffer must have room. */
struct fill {
    cl_mem buffer;
    size_t start, end;
    cl_uchar byte;
};

unsigned fill_command_count(struct fill fill);
cl_int fill_enqueue(cl_command_queue queue, struct fill fill, unsigned index, struct command_events events);
