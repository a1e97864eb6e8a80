/* What the check does with one kernel argument, in two passes: before the launch and after it.
 * The kernel in on_device.c has the same structures. */
#pragma once

#include <CL/cl.h>

enum pass { PASS_BEFORE, PASS_AFTER };
enum side { SIDE_FRONT, SIDE_BACK, SIDE_COUNT };

/* For one command: with these it stays within the 1,024 bytes of arguments that every device takes. */
#define ARGUMENTS_PER_CHECK 8

/* No two of any 59 bytes in a row are equal, so no constant matches for more than a byte. None is 0, 0xff or text, and
 * as floats or doubles they are tiny, finite and normal, so that adding or multiplying shows. */
#define PATTERN_PERIOD 59
#define PATTERN(position) (0x83 + (position)*23 % PATTERN_PERIOD)

/* Offsets are from the start of the argument's memory object. */
struct stretch {
    cl_long offset;
    cl_uint length;
    cl_uint reference; /* a position in the pattern, or for neighbours an offset in the scratch memory */
};

struct check_layout {
    struct stretch zones[SIDE_COUNT];      /* get the pattern; then compared with it, and repaired */
    struct stretch neighbours[SIDE_COUNT]; /* bytes of the parent: copied; then compared, and never written */
    cl_ulong start, size;                  /* of the memory object, within what the check is given */
    cl_uint is_summed;                     /* its checksum is added to `sum`; then subtracted */
    cl_uint is_ready;                      /* it needs no first pass */
};

/* All but the tickets are 0 at first, and stay so unless something is found. */
struct outcome {
    cl_uint prepared, compared; /* the ticket of the last pass of each kind, since drivers may skip commands */
    cl_uint sum;
    /* Of changed bytes, counted outwards from 1. The nearest is inverted, so that it too is a maximum. */
    cl_uint inverted_nearest[SIDE_COUNT], farthest[SIDE_COUNT];
};
