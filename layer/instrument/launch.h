/* The one owner of what the layer adds to a launch: a twin in the kernel's place, hidden commands on each side of it,
 * and the changes to its wait list and event that put them in order.
 *
 * If a hidden command follows the launch, the application gets that command's event. So whatever it orders after the
 * launch, in whichever way, comes after the check too. */
#pragma once

#include "validate/launch/launch.h"

/* One check around a launch. */
struct added_check {
    struct check *check; /* NULL if nothing is added */
    bool is_blocked;     /* it waits for a user event */

    /* The application's wait list, and NULL or a copy of it with room for one more. */
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *longer_waits;

    cl_event launched; /* in an out-of-order queue, if nobody else has asked for the launch's event */
};

struct instrumented_launch {
    struct twin *twin; /* held; NULL if the kernel has none, or the launch needs none */
    const char *twin_failure;
    struct added_check guards;
};

/* Once the launch has its footprint: builds the kernel's twin if need be, and sets the command's `has_twin`. */
void instrument_begin_launch(struct instrumented_launch *instrumented, struct command *command,
                             const struct launch *launch);

/* Before the driver's call, which must take its wait list and event from the command. True if the twin has been
 * launched, so that the call must be left out. */
bool instrument_before_launch(struct instrumented_launch *instrumented, struct command *command,
                              const struct launch *launch);
void instrument_after_launch(struct instrumented_launch *instrumented, struct command *command);
