/* The check of one launch's guard zones and read-only buffers. It outlives the kernel and the memory objects. */
#pragma once

#include "instrument/check.h"
#include "instrument/guard/check_layout.h"
#include "instrument/guard/guard.h"
#include "objects/origin.h"
#include "objects/parameter.h"

enum { GUARD_FINAL_WAIT_MS = 1000 };

struct checked_argument {
    struct check_layout layout;
    struct guard *guard;      /* held, or NULL once it is no longer needed */
    unsigned conflicts;       /* the guard's, at the launch */
    bool needs_exclusive_use; /* for its zones too */
    bool is_input;            /* it is only here so that its zones get the pattern */

    /* Only valid while the launch is being enqueued: the buffer that has the zones, or else the start of an SVM
     * allocation. */
    cl_mem buffer;
    char *address; /* valid throughout where the check runs on the host */
    struct outcome outcome_on_host;

    struct parameter parameter;
    const char *noun;
    bool is_over_host_memory;
    bool overflow_is_reported, change_is_reported; /* before the launch */
    const struct site *created, *parent_created;
    size_t elements; /* 0 if not known */
};

struct guard_check {
    struct check check;
    struct origin launch;
    size_t work_items;      /* 0 if not known */
    const char *advice;     /* on work-items beyond the data */
    size_t scratch_used;    /* for the bytes beside sub-buffers */
    unsigned char *scratch; /* of a check on the host */
    size_t count;
    struct checked_argument arguments[];
};

/* Each completes a planned check with the way that it runs: as native kernels, which also report what they find, or as
 * OpenCL kernels. False if it cannot run. */
bool prepare_check_on_host(struct guard_check *check, bool needs_first_pass);
bool prepare_check_on_device(struct guard_check *check, bool needs_first_pass, struct context *context);

void guard_check_give_up(struct check *check);
void guard_check_destroy(struct check *check);

/* Reports what both passes have found. */
void report_outcome(const struct guard_check *check, const struct checked_argument *argument,
                    const struct outcome *outcome);

/* Whether some kernel has written to the far end of a zone, and so perhaps into the zones of other memory. */
bool some_overflow_left_its_zone(void);
