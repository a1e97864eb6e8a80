/* What follows when a call has waited. */
#pragma once

#include "call/call.h"
#include "objects/queue.h"

/* All up to `moment` has ended. `queue` is the one whose commands in flight to look at, or NULL. */
void end_wait(struct call *call, const struct moment *moment, struct queue *queue);

/* The wait has returned an error. If a failed command is why, it has ended all the same. */
void end_wait_in_failure(struct call *call, const struct moment *moment);

/* sync=1: waits for one command, unless that might be for ever. Orders nothing. Returns whether it has ended. */
bool wait_in_step(struct queue *queue, const struct pending_command *pending_command);
