/* The clGet*Info functions. */
#pragma once

#include "call/call.h"
#include "objects/event.h"

struct query {
    cl_uint name;
    size_t size;
    void *value;
    size_t *size_ret;              /* for the driver: the application's, or `stored` */
    cl_uint first_name, last_name; /* of those that the core specification has for this function */
    size_t stored;
};

void check_query(struct call *call, struct query *query);

/* After the driver's answer. `needed` is the size that it has given for a query that it refused, or 0. */
void explain_query(struct call *call, const struct query *query, size_t needed);

void check_sub_group_query(struct call *call, cl_uint name, size_t input_size, const void *input, size_t size,
                           const void *value);

void check_profiling(struct call *call, const struct event *event);
