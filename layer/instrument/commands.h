/* The points at which instrumentation hears of commands, waits and releases. Launches are in launch.h. */
#pragma once

#include "call/command.h"

/* Before a command gets its place in the order of its queue. */
void instrument_before_issue(const struct command *command);

/* Around the driver's call, for every command that has a place in a queue. */
void instrument_before_command(struct command *command);
void instrument_after_command(struct command *command);

/* Around a call that waits for some or all of a queue. The second reports what the checks have found. */
void instrument_before_wait(struct queue *queue);
void instrument_after_wait(struct queue *queue);

/* The host has learnt without waiting that a command of the queue is complete. Accepts NULL. */
void instrument_after_poll(struct queue *queue);

/* Before the application's last release of an object goes to the driver. */
void instrument_last_release(struct object *object);

/* While the driver can still be called. */
void instrument_exit(void);
