/* The registry's hash table. It is in a header so that the search, with which every call starts, can be inlined. */
#pragma once

#include "base/hash.h"
#include "objects/object.h"

enum { SHARD_BITS = 6, SHARD_COUNT = 1 << SHARD_BITS };

typedef _Atomic(struct object *) chain_link;

struct buckets {
    size_t count;
    struct buckets *outgrown; /* readers may still be in it */
    chain_link heads[];
};

extern _Atomic(struct buckets *) shard_buckets[SHARD_COUNT];

static inline size_t shard_of(const void *handle)
{
    return hash_word((uintptr_t)handle) >> (64 - SHARD_BITS);
}

static inline chain_link *head_of(struct buckets *buckets, const void *handle)
{
    return &buckets->heads[(hash_word((uintptr_t)handle) >> 32) & (buckets->count - 1)];
}

/* Takes no lock, so a writer may lead it astray: only a miss under the lock counts. `handle` is not NULL. */
static HOT_INLINE struct object *registry_search(const void *handle)
{
    struct buckets *buckets = atomic_load_explicit(&shard_buckets[shard_of(handle)], memory_order_acquire);
    struct object *object = buckets ? atomic_load_explicit(head_of(buckets, handle), memory_order_acquire) : NULL;
    while (object && UNLIKELY(LOAD(object->handle) != handle))
        object = atomic_load_explicit(&object->next, memory_order_acquire);
    return object;
}

COLD struct object *registry_search_under_lock(const void *handle);
