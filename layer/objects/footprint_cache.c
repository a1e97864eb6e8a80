/* Keeps footprints by their keys, in a table where a new one replaces whatever had its place. */
#include "objects/footprint_cache.h"

#include "base/allocate.h"
#include "base/hash.h"

#include <string.h>

enum { ENTRY_COUNT = 64 };

struct cached_footprint *footprint_recall(struct lock *lock, struct cached_footprint *const *entry, const void *key,
                                          size_t key_size)
{
    lock_acquire(lock);
    struct cached_footprint *footprint = *entry;
    bool matches = footprint && footprint->key_size == key_size && memcmp(footprint->key, key, key_size) == 0;
    if (matches)
        footprint->holders++;
    lock_release(lock);
    return matches ? footprint : NULL;
}

void footprint_remember(struct lock *lock, struct cached_footprint **entry, struct cached_footprint *footprint)
{
    footprint->holders++;
    lock_acquire(lock);
    struct cached_footprint *replaced = *entry;
    *entry = footprint;
    lock_release(lock);
    footprint_drop(replaced);
}

void footprint_drop(struct cached_footprint *footprint)
{
    if (footprint && --footprint->holders == 0)
        free(footprint);
}

static struct cached_footprint **entry_for(struct cached_footprint **entries, const void *key, size_t key_size)
{
    return &entries[hash_bytes(key, key_size, 0) % ENTRY_COUNT];
}

struct cached_footprint *footprint_cache_find(struct footprint_cache *cache, const void *key, size_t key_size)
{
    struct cached_footprint **entries = cache->entries;
    return entries ? footprint_recall(&cache->lock, entry_for(entries, key, key_size), key, key_size) : NULL;
}

void footprint_cache_add(struct footprint_cache *cache, struct cached_footprint *footprint)
{
    struct cached_footprint **entries = cache->entries;
    if (!entries) {
        struct cached_footprint **created = allocate(ENTRY_COUNT, sizeof *created);
        if (atomic_compare_exchange_strong(&cache->entries, &entries, created))
            entries = created;
        else
            free(created);
    }
    if (entries)
        footprint_remember(&cache->lock, entry_for(entries, footprint->key, footprint->key_size), footprint);
}

void footprint_cache_free(struct footprint_cache *cache)
{
    struct cached_footprint **entries = cache->entries;
    for (size_t i = 0; entries && i < ENTRY_COUNT; i++)
        footprint_drop(entries[i]);
    free(entries);
}
