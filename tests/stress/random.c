/* Seeded random numbers for the stress tests. */
#include "random.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local unsigned short state[3];

void random_start(unsigned seed)
{
    memcpy(state, &(uint64_t){hash_word(seed)}, sizeof state);
}

size_t below(size_t limit)
{
    return ((size_t)nrand48(state) >> 8) % limit;
}

unsigned setting(const char *name, unsigned otherwise)
{
    const char *value = getenv(name);
    return value ? (unsigned)strtoul(value, NULL, 10) : otherwise;
}
