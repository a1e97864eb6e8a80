/* The steps of the clGet*Info functions, whose last four parameters are alike. */
#pragma once

#include "dispatch/forward.h"
#include "validate/api/query.h"

/* The core specification's names for the function are from `first` to `last`; both are 0 for an extension's. */
cl_int forward_query(struct call *call, cl_uint first, cl_uint last);

/* The same, asking `handle` in place of the object that the application has named. */
cl_int forward_query_about(struct call *call, const void *handle, cl_uint first, cl_uint last);

/* Gives the layer's own answer, where the driver's would show what the layer has done. */
void answer_query(struct call *call, const void *answer, size_t size);

/* For a function that fills an array and may be asked how many elements it has. Sets the call's `filled`. */
cl_int forward_listing(struct call *call, const void *array, cl_uint capacity);
