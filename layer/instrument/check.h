/* What a feature adds to one launch, and the functions through which launch.c and batch.c drive it. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

struct batch;

enum pass { PASS_BEFORE, PASS_AFTER, PASS_COUNT };

/* The first member of the feature's own record. It lives until its results have been reported. */
struct check {
    const struct checker *checker;
    unsigned commands[PASS_COUNT]; /* how many hidden commands go on each side of the launch */

    /* Device memory that it needs. Results are read back, and are zero at first; scratch memory is neither. */
    size_t results_size, scratch_size;

    /* Set when it joins a batch. The offsets are within the batch's buffer. */
    struct batch *batch;
    size_t results_offset, scratch_offset;
    struct check *next;
};

/* A command's last three parameters. */
struct command_events {
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

#define LAUNCH_HAD_NOT_ENDED "a launch had not ended when the program was done with its context"

enum checker_index { CHECKER_GUARDS, CHECKER_TWINS, CHECKER_COUNT };

struct checker {
    enum checker_index index;
    unsigned final_wait_ms; /* for checks that still run at the last release of their context, or at exit */

    /* Hidden command number `index` of a pass. */
    cl_int (*enqueue)(struct check *check, enum pass pass, unsigned index, struct command_events events);

    /* Returns whether the results must be cleared before their memory is used again. NULL if there are no results. */
    bool (*report)(struct check *check, const void *results);

    /* Says that the results will never be read. */
    void (*give_up)(struct check *check);

    void (*destroy)(struct check *check);
};
