#pragma once

#include "dispatch/forward.h"
#include "validate/api/query.h"

#define QUERY_PARAMETERS cl_uint param_name, size_t param_value_size, void *param_value, size_t *param_value_size_ret
#define QUERY_ARGUMENTS param_name, param_value_size, param_value, param_value_size_ret

/* Gives the layer's own answer, where the driver's would show what the layer has done. */
void answer_query(struct call *call, const void *answer, size_t size, QUERY_PARAMETERS);

/* In a function with those parameters. The core's names for it are from `first` to `last`, and the further arguments
 * come before the name. */
#define FORWARD_QUERY(call, function, first, last, ...) \
    FORWARD_QUERY_TO(call, SINCE(function), driver.function, first, last, __VA_ARGS__)
#define FORWARD_EXTENSION_QUERY(call, function, ...) \
    FORWARD_QUERY_TO(call, 0, WRAPPED(call, function), 0, 0, __VA_ARGS__)

#define FORWARD_QUERY_TO(call, since, function, first, last, ...)                                                  \
    do {                                                                                                           \
        struct query query = {param_name, param_value_size, param_value, param_value_size_ret, first, last, 0};    \
        size_t needed = 0;                                                                                         \
        check_query(call, &query);                                                                                 \
        FORWARD_TO(call, since, function, __VA_ARGS__, param_name, param_value_size, param_value, query.size_ret); \
        if (call_failed_with(call, CL_INVALID_VALUE) && (function)(__VA_ARGS__, param_name, 0, NULL, &needed))     \
            needed = 0;                                                                                            \
        explain_query(call, &query, needed);                                                                       \
    } while (0)
