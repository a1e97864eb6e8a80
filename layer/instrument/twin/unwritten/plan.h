/* The shadows that one launch of a twin gets. */
#pragma once

#include "instrument/twin/launch.h"

/* Takes them, and adds the hidden commands that bring them up to date. */
void plan_unwritten_check(struct twin_launch *launch, const struct command *command, const struct kernel *original);

/* `index` counts only those commands. */
cl_int enqueue_shadow_fill(cl_command_queue queue, const struct launch_shadows *shadows, unsigned index,
                           struct command_events events);

/* After the original's arguments have been copied: makes room for the shadows in those that are local. */
cl_int enlarge_local_arguments(const struct twin_launch *launch, cl_kernel kernel);

/* Frees `shadows`, which may be NULL. `launch` is NULL if the twin was not enqueued. */
void put_back_shadows(struct launch_shadows *shadows, const struct stamp *launch);
