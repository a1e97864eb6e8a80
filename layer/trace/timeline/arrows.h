/* Arrows from an event's command to the commands that wait for it. The times of the two are learnt in either order,
 * so each end is written when its own are. All of this is under the writer's lock. */
#pragma once

#include "objects/event.h"
#include "trace/timeline/writer.h"

/* Numbers run on without a gap while the lock is held. The caller writes the arrow's head. */
uint64_t arrows_add(struct event *source);

/* Where the arrows of this event start: those that there are, and those to come. On track 0, nowhere. */
void arrows_start_at(struct event *source, struct spot spot);
