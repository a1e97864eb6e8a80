/* Work-items stay apart if the variables are like the digits of a number: each step passes all that the smaller reach.
 */
#include "validate/footprint/strides.h"

#include "base/sizes.h"

#include <string.h>

void strides_add(struct strides *all, const struct strides *added)
{
    if (all->state == STRIDES_NONE) {
        *all = *added;
        return;
    }
    if (added->state != STRIDES_KNOWN || memcmp(all->factors, added->factors, sizeof all->factors) != 0)
        all->state = STRIDES_UNKNOWN;
    all->bytes = interval_hull(all->bytes, added->bytes);
    for (int i = 0; i < VARIABLE_COUNT; i++)
        all->domain.of[i] = interval_hull(all->domain.of[i], added->domain.of[i]);
}

static size_t step_of(const struct strides *strides, int variable)
{
    return magnitude(strides->factors[variable]);
}

/* The bytes that one value of the variable covers, by way of the others with steps no greater. */
static size_t reach_below(const struct strides *strides, int variable)
{
    size_t reach = size_add(span_of(strides->bytes), 1);
    for (int i = VARIABLE_ID; i < VARIABLE_COUNT; i++) {
        if (i != variable && step_of(strides, i) <= step_of(strides, variable))
            reach = size_add(reach, size_multiply(step_of(strides, i), span_of(strides->domain.of[i])));
    }
    return reach;
}

bool strides_keep_items_apart(const struct strides *strides)
{
    for (int i = VARIABLE_ID; i < VARIABLE_COUNT && strides->state == STRIDES_KNOWN; i++) {
        bool matters = span_of(strides->domain.of[i]) && (i < VARIABLE_COUNTER || strides->factors[i]);
        if (matters && step_of(strides, i) < reach_below(strides, i))
            return false;
    }
    return strides->state != STRIDES_UNKNOWN;
}
