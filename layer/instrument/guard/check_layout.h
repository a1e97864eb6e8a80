/* What the check does with one kernel argument, in two passes: before the launch and after it.
 * The kernel in on_device.c has the same structures. */
#pragma once

#include <CL/cl.h>

enum side { SIDE_FRONT, SIDE_BACK, SIDE_COUNT };

/* The pattern is in step with the words of its buffer. As floats and as doubles those are between -2 and -0.0009, so a
 * kernel changes one when it adds another, a product of others, or any number that is not minute. No byte is 0, 0xff,
 * text or equal to the next, so no constant matches for long. */
#define PATTERN_WORD 8
#define PATTERN_PERIOD (53 * PATTERN_WORD)
#define PATTERN(position) ((position) % 8 == 7 ? 0xbf : (position) % 8 == 3 ? 0xba : 0x83 + (position)*23 % 53)

/* Offsets are from the start of the argument's memory object. */
struct byte_range {
    cl_long offset;
    cl_uint length;
    cl_uint expected; /* where the bytes to compare with are: in the pattern, or in the check's scratch memory */
};

struct check_layout {
    struct byte_range zones[SIDE_COUNT];     /* get the pattern; then compared with it, and repaired */
    struct byte_range in_parent[SIDE_COUNT]; /* beside a sub-buffer: copied; then compared, and never written */
    cl_ulong start, size;                    /* of the memory object, within what the check is given */
    cl_uint is_summed;                       /* its checksum is added to `sum`; then subtracted */
    cl_uint is_ready;                        /* it needs no first pass */
};

/* All but the first two are 0 at first, and stay so unless something is found. */
struct outcome {
    cl_uint prepared, compared; /* the batch's serial at the last pass of each kind, since drivers may skip commands */
    cl_uint sum;
    /* Of changed bytes, counted outwards from 1. The nearest is inverted, so that it too is a maximum. */
    cl_uint inverted_nearest[SIDE_COUNT], farthest[SIDE_COUNT];
};
