/* Level full puts a command of its own on each side of a launch: one that prepares the memory, and one that compares.
 * The first is left out where the launch before has left the zones whole.
 *
 * The application gets the event of the second in place of its kernel's. So whatever it orders after the launch, in
 * whichever way, comes after the check too. */
#pragma once

#include "validate/launch/launch.h"

struct inspection {
    struct batch *batch; /* NULL if the launch is not checked */
    size_t first;
    bool is_blocked;
    unsigned lingering;          /* checks after the launch whose events the layer does not keep */
    cl_event prepared, launched; /* in an out-of-order queue */
    cl_event *waits;             /* NULL, or the application's and one more */
    cl_uint wait_count;
};

/* Around the driver's call. The first may change the command's wait list and event; the second is only for
 * an inspection that has a batch. */
void inspection_begin(struct inspection *inspection, struct command *command, const struct launch *launch);
void inspection_end(struct inspection *inspection, struct command *command);
