/* The handles that random calls have got so far. */
#include "wild.h"

enum { POOL_SIZE = 256, FAVOURITES = 3, REMEMBERED = 64 };

static struct {
    size_t count;
    void *handles[POOL_SIZE];
} pools[POOL_COUNT];

static void *released[REMEMBERED];

void keep(enum pool pool, void *handle)
{
    if (handle && pools[pool].count < POOL_SIZE)
        pools[pool].handles[pools[pool].count++] = handle;
}

static void *member_of(enum pool pool)
{
    return pools[pool].count ? pools[pool].handles[below(pools[pool].count)] : NULL;
}

void *any_handle(enum pool pool)
{
    if (misbehaves())
        return ONE_OF(void *, NULL, garbage(), released[below(REMEMBERED)], member_of((enum pool)below(SHARED)),
                      member_of(pool));
    /* Objects that have little in common would make nearly every call fail. */
    if (pool <= CONTEXTS || (pools[pool].count > FAVOURITES && one_in(2)))
        return pools[pool].handles[pool <= CONTEXTS ? 0 : below(FAVOURITES)];
    return member_of(pool);
}

static void *take_at(enum pool pool, size_t index)
{
    void *handle = released[below(REMEMBERED)] = pools[pool].handles[index];
    pools[pool].handles[index] = pools[pool].handles[--pools[pool].count];
    return handle;
}

void *spare_handle(enum pool pool)
{
    if (misbehaves())
        return any_handle(pool);
    return pools[pool].count > 1 ? take_at(pool, 1 + below(pools[pool].count - 1)) : released[below(REMEMBERED)];
}

void *take_handle(enum pool pool)
{
    return pools[pool].count ? take_at(pool, below(pools[pool].count)) : NULL;
}
