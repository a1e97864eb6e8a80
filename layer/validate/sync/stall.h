/* Waits that may never end. */
#pragma once

#include "call/call.h"
#include "call/watch.h"
#include "objects/event.h"
#include "objects/origin.h"

/* Around a call that blocks until `moment`, once the queues that the call itself flushes are marked as flushed. */
void watch_begin(struct watch *watch, struct call *call, const struct moment *moment);
void watch_end(struct watch *watch);

/* The application has asked for the status of an event, and it was not complete. */
void check_poll(struct call *call, struct event *event);
