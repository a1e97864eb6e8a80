/* The pool of shared copies. */
#include "log/pool.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "message.h"

#include <string.h>

const void *pool_copy(struct pool *pool, const void *bytes, size_t size)
{
    uint64_t *index = hash_map_at(&pool->indices, hash_bytes(bytes, size, 0));
    if (!*index) {
        pool->copies =
            (void **)checked(reserve((void *)pool->copies, &pool->capacity, pool->count + 1, sizeof(void *)));
        pool->copies[pool->count] = checked(duplicate(bytes, size));
        *index = ++pool->count;
    }
    return pool->copies[*index - 1];
}

const char *pool_string(struct pool *pool, const char *string)
{
    return string ? pool_copy(pool, string, strlen(string) + 1) : NULL;
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->copies[i]);
    free((void *)pool->copies);
    hash_map_free(&pool->indices);
    *pool = (struct pool){0};
}
