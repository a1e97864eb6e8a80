/* Commands that end abnormally. Those that only failed because another did are folded into its finding. */
#pragma once

#include "call/command.h"

/* Reads the status of the commands in flight. */
void check_pending_commands(struct queue *queue, enum thoroughness thoroughness);
void check_context_pending_commands(struct context *context, enum thoroughness thoroughness);

/* After a call that waits or enqueues has returned an error: is that the echo of a command's failure? */
void explain_by_failure(struct call *call);

/* An event that the application asked about has turned out to have failed. */
void check_failed_event(struct event *event, cl_int status);

/* After clWaitForEvents has said that some of these have failed. */
void explain_failed_events(struct call *call, cl_uint count, const cl_event *handles);

/* The command waits for an event that has already failed. */
void check_failed_wait(struct command *command, struct event *event);

/* A blocking command has no pending command yet when another thread fails the user event that it waits for. */
void recheck_failed_waits(struct command *command);

/* Before a user event is set to a negative status, and before its last release. */
void check_cancellation(struct call *call, struct event *user_event, cl_int status);
void check_abandonment(struct call *call, const struct event *user_event);
