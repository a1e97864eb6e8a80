/* Finds what a kernel has left out of an output that the host reads or maps. */
#pragma once

#include "call/command.h"

/* Before such a command: fetches the same bytes of the shadow. */
void fetch_shadow_for_read(struct command *command);

/* Looks at those that have arrived. At the end of the queue, the others are waited for. */
void check_fetched_shadows(struct queue *queue, bool is_end);
