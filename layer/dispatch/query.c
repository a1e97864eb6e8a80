#include "dispatch/query.h"

#include <string.h>

void answer_query(struct call *call, const void *answer, size_t size, QUERY_PARAMETERS)
{
    struct query query = {QUERY_ARGUMENTS, param_name, param_name, 0};
    check_query(call, &query);
    if (param_value && param_value_size < size) {
        call->status = CL_INVALID_VALUE;
    } else {
        if (param_value)
            memcpy(param_value, answer, size);
        if (query.size_ret)
            *query.size_ret = size;
    }
    explain_query(call, &query, size);
}
