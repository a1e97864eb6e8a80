/* Cuts a fill into pieces that every driver takes. */
#include "instrument/fill.h"

#include "base/sizes.h"
#include "driver/driver.h"

#include <string.h>

static struct fill widened(struct fill fill)
{
    if (fill.end > INT32_MAX && fill.start < fill.end) {
        fill.start -= fill.start % LONG_PATTERN;
        fill.end = size_round_up(fill.end, LONG_PATTERN);
    }
    return fill;
}

unsigned fill_command_count(struct fill fill)
{
    fill = widened(fill);
    return (unsigned)((fill.end - fill.start + LARGEST_FILL - 1) / LARGEST_FILL);
}

/* A driver may store one pattern at a time, so a long one is faster where the range allows it. */
cl_int fill_enqueue(cl_command_queue queue, struct fill fill, unsigned index, struct command_events events)
{
    fill = widened(fill);
    size_t start = fill.start + (size_t)index * LARGEST_FILL, size = size_min(fill.end - start, LARGEST_FILL);
    cl_uchar pattern[LONG_PATTERN];
    memset(pattern, fill.byte, sizeof pattern);
    return driver.clEnqueueFillBuffer(queue, fill.buffer, pattern, (start | size) % sizeof pattern ? 1 : sizeof pattern,
                                      start, size, events.wait_count, events.waits, events.event);
}
