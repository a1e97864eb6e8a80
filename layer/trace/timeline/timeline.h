/* The timeline: a track for each thread with its calls, and for each queue with its commands. */
#pragma once

#include "call/command.h"
#include "call/finding.h"
#include "trace/observe.h"

void timeline_start(void);
void timeline_finish(void);

void timeline_begin_call(struct observation *observation);
void timeline_end_call(const struct observation *observation);

/* For a command that the driver has taken. `event` is the application's, or NULL. The result, which may be NULL, goes
 * to its pending command. */
struct command_observer *timeline_add_command(struct command *command, struct event *event);

void timeline_add_finding(const struct observed_finding *finding);
