/* Making padded memory, and the layer's own objects and commands, look as if they were not there. */
#pragma once

#include "objects/event.h"
#include "objects/memory.h"

/* The object to ask in place of `handle`, whose record may be NULL. */
cl_mem memory_to_ask(const struct memory *memory, cl_mem handle, cl_mem_info name);
cl_event event_to_ask(const struct event *event, cl_event handle, cl_event_info name);
cl_event event_to_profile(const struct event *event, cl_event handle);

/* Each corrects an answer that the driver has given. They accept NULL for the record and the value. */
void disguise_memory_info(const struct memory *memory, cl_mem_info name, void *value);
void disguise_references(struct object *context_queue_or_event, void *value);

/* Corrects the driver's answer for an event's status, and returns it. */
cl_int disguise_status(const struct event *event, void *value);

/* The buffer that really has the bytes: it has the sub-buffers too, and is destroyed last. */
cl_mem real_buffer(const struct memory *memory, cl_mem handle);

/* A region of `memory` as one of that buffer. One that was out of bounds stays so. */
cl_buffer_region real_region(const struct memory *memory, cl_buffer_region region);
