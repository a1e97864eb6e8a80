/* What the options say about the checks inside kernels. */
#pragma once

#include "source/twin_contract.h"

/* Of TWIN_CHECK_BIT. */
uint32_t wanted_twin_checks(void);

/* Whether the options `kernels` and `skip_kernels` let a kernel have a twin. */
bool is_chosen_kernel(const char *name);
