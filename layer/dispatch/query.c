/* Forwards queries, and learns how much of their answers the driver has filled in. */
#include "dispatch/query.h"

#include "base/sizes.h"

#include <string.h>

/* Counted from the end of the parameters. */
enum { NAME = 4, SIZE = 3, ANSWER = 2, SIZE_RESULT = 1 };

static struct query begin_query(const struct call *call, cl_uint first, cl_uint last)
{
    const union api_value *end = call->arguments + call->row->parameter_count;
    return (struct query){.name = end[-NAME].as_QUERY_NAME,
                          .size = end[-SIZE].as_SIZE,
                          .value = end[-ANSWER].as_ANSWER,
                          .size_ret = end[-SIZE_RESULT].as_SIZE_RESULT,
                          .first_name = first,
                          .last_name = last};
}

static void end_query(struct call *call, const struct query *query, size_t needed)
{
    if (call->status == CL_SUCCESS && query->value && query->size_ret)
        call->filled = size_min(*query->size_ret, query->size);
    explain_query(call, query, needed);
}

cl_int forward_query_about(struct call *call, const void *handle, cl_uint first, cl_uint last)
{
    struct query query = begin_query(call, first, last);
    check_query(call, &query);
    struct sent_arguments sent = copy_arguments(call);
    union api_value *end = sent.values + call->row->parameter_count;
    sent.values[0].pointer = handle;
    end[-SIZE_RESULT].as_SIZE_RESULT = query.size_ret;
    forward_with(call, &sent);

    size_t needed = 0;
    if (call_failed_with(call, CL_INVALID_VALUE)) {
        end[-SIZE].as_SIZE = 0;
        end[-ANSWER].as_ANSWER = NULL;
        end[-SIZE_RESULT].as_SIZE_RESULT = &needed;
        if (ask_driver_again(call, &sent) != CL_SUCCESS)
            needed = 0;
    }
    end_query(call, &query, needed);
    return call->status;
}

cl_int forward_query(struct call *call, cl_uint first, cl_uint last)
{
    return forward_query_about(call, call->arguments[0].pointer, first, last);
}

void answer_query(struct call *call, const void *answer, size_t size)
{
    struct query query = begin_query(call, GIVEN(call, QUERY_NAME), GIVEN(call, QUERY_NAME));
    check_query(call, &query);
    if (query.value && query.size < size) {
        call->status = CL_INVALID_VALUE;
    } else {
        if (query.value)
            memcpy(query.value, answer, size);
        if (query.size_ret)
            *query.size_ret = size;
    }
    end_query(call, &query, size);
}

cl_int forward_listing(struct call *call, const void *array, cl_uint capacity)
{
    cl_uint own_count = 0;
    struct sent_arguments sent = copy_arguments(call);
    cl_uint **count = &SENT(&sent, COUNT_RESULT);
    if (array && !*count)
        *count = &own_count;
    if (forward_with(call, &sent) == CL_SUCCESS && array)
        call->filled = size_min(capacity, **count);
    return call->status;
}
