/* The timeline needs profiling on every queue. Where the application has not asked for that, it must not show. */
#pragma once

#include "objects/queue.h"

/* A list of properties for the driver, with profiling. To be freed; NULL if memory has run out. `count` is that of
 * the application's pairs. */
cl_queue_properties *profiling_add_property(const cl_queue_properties *properties, size_t count);

/* For a queue that got profiling in one of those ways. Takes it out of the record's properties, and keeps the
 * application's list, which may be NULL. */
void profiling_hide(struct queue *queue, const cl_queue_properties *properties, size_t count);

/* These accept NULL. */
bool profiling_is_hidden(const struct queue *queue);

/* The answer to CL_QUEUE_PROPERTIES_ARRAY, if the layer has added profiling; or else NULL. */
const cl_queue_properties *profiling_original_list(const struct queue *queue, size_t *size);
