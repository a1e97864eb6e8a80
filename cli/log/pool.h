/* One copy of each string and frame, however many findings have it. */
#pragma once

#include "log/hash_map.h"

/* Start from {0}. */
struct pool {
    struct hash_map indices; /* from 1 */
    void **copies;
    size_t count, capacity;
};

/* Both last until the pool is freed. Equal bytes get the same address. The second gives NULL for NULL. */
const void *pool_copy(struct pool *pool, const void *bytes, size_t size);
const char *pool_string(struct pool *pool, const char *string);

void pool_free(struct pool *pool);
