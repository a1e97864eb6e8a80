/* Reads from the options what twins check, and which kernels get one. */
#include "instrument/twin/checks.h"

#include "report/config/options.h"

#include <fnmatch.h>

static const enum rule rule_of_check[TWIN_CHECK_COUNT] = {
    [TWIN_CHECK_BOUNDS] = RULE_KERNEL_OUT_OF_BOUNDS,
    [TWIN_CHECK_NULL] = RULE_KERNEL_NULL,
    [TWIN_CHECK_ALIGNMENT] = RULE_KERNEL_MISALIGNED,
    [TWIN_CHECK_READ_ONLY] = RULE_KERNEL_READ_ONLY_WRITTEN,
    [TWIN_CHECK_IMAGE_COORDINATES] = RULE_KERNEL_IMAGE_COORDINATES,
    [TWIN_CHECK_DIVISION] = RULE_KERNEL_DIVISION_BY_ZERO,
    [TWIN_CHECK_RACE] = RULE_KERNEL_RACE,
    [TWIN_CHECK_BARRIER] = RULE_KERNEL_BARRIER_DIVERGENCE,
    [TWIN_CHECK_ASYNC_COPY] = RULE_KERNEL_ASYNC_COPY,
    [TWIN_CHECK_UNWRITTEN] = RULE_KERNEL_UNWRITTEN,
    [TWIN_CHECK_NAN] = RULE_KERNEL_NAN,
};

uint32_t wanted_twin_checks(void)
{
    uint32_t checks = 0;
    for (enum twin_check check = 0; check < TWIN_CHECK_COUNT; check++) {
        if (!options.disable[rule_of_check[check]] && (check != TWIN_CHECK_NAN || options.nan))
            checks |= TWIN_CHECK_BIT(check);
    }
    return checks;
}

static bool is_listed(const struct strings *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++) {
        if (fnmatch(globs->items[i], name, 0) == 0)
            return true;
    }
    return false;
}

bool is_chosen_kernel(const char *name)
{
    return (!options.kernels.count || is_listed(&options.kernels, name)) && !is_listed(&options.skip_kernels, name);
}
