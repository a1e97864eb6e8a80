/* Seeded choices. Each thread has a sequence of its own. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>

void random_start(unsigned seed);
size_t below(size_t limit);

static inline bool one_in(size_t count)
{
    return below(count) == 0;
}

#define ONE_OF(type, ...) ((type[]){__VA_ARGS__}[below(LENGTH(((type[]){__VA_ARGS__})))])

/* The environment variable, or `otherwise`. STRESS_SEED and STRESS_ROUNDS choose other and longer runs. */
unsigned setting(const char *name, unsigned otherwise);
