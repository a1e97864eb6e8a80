/* Calling the driver from inside the layer. */
#pragma once

#include <CL/cl_icd.h>

/* Whatever is below the layer: the next layer, or the loader's way to the drivers. */
extern cl_icd_dispatch driver;

/* The answer of a clGet*Info function as a new string, or NULL. The arguments end with the name of the query. */
#define QUERY_STRING(string, function, ...)                                                \
    do {                                                                                   \
        size_t size_ = 0;                                                                  \
        (string) = function(__VA_ARGS__, 0, NULL, &size_) ? NULL : allocate(size_ + 1, 1); \
        if ((string) && size_)                                                             \
            function(__VA_ARGS__, size_, string, NULL);                                    \
    } while (0)

/* Fills `variable` from a clGet*Info function. True on success. */
#define QUERY(variable, function, ...) (function(__VA_ARGS__, sizeof(variable), &(variable), NULL) == CL_SUCCESS)

/* While a callback runs, the object that it was given may be used even if the application has released it. */
extern _Thread_local const void *callback_subject;
