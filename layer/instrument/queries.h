/* Keeps the layer's own objects and commands out of the answers about contexts, queues and events. */
#pragma once

#include "objects/event.h"

/* The application has been given the event of the hidden command that follows a launch. Retains the launch's own. */
void instrument_set_launch_event(struct event *event, cl_event launch);

/* That event of the launch, or NULL for any other event. Accepts NULL. */
cl_event instrument_launch_event(const struct event *event);

/* The event to ask in place of `handle`, whose record may be NULL. */
cl_event instrument_event_to_ask(const struct event *event, cl_event handle, cl_event_info name);
cl_event instrument_event_to_profile(const struct event *event, cl_event handle);

/* Corrects the driver's answer for an event's status, and returns it. */
cl_int instrument_correct_status(const struct event *event, void *value);

/* Around the query for the reference count of a context, a queue or an event. The second accepts NULL. */
void instrument_before_reference_count(struct object *object);
void instrument_correct_reference_count(const struct object *object, void *value);
