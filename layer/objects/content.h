/* What is known of the type of the data in a buffer. */
#pragma once

#include "base/number_type.h"
#include "host/variables/type.h"

/* Data that comes from the host. All zero if it has no known type. */
struct content {
    struct number_type number;      /* if it is all of one type of number */
    bool is_repeated;               /* there are several records */
    bool is_pattern;                /* it is one value, by clEnqueueFillBuffer */
    const struct host_type *record; /* a struct, or a row of three numbers */
};

static inline bool content_has_type(struct content content)
{
    return content.number.class || content.record;
}
