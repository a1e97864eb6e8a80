/* The footprints of a kernel's recent launches, so that a repeated launch need not work its own out again. */
#pragma once

#include "base/lock.h"

#include <stdint.h>

/* The start of a footprint, which is one allocation. */
struct cached_footprint {
    atomic_uint holders;
    const void *key;
    size_t key_size;
};

/* Starts as zeros. */
struct footprint_cache {
    struct lock lock;
    _Atomic(struct cached_footprint **) entries;
    _Atomic int64_t debt; /* the work that footprints have cost beyond what launches have paid for */
    atomic_bool has_skipped;
};

/* A footprint with this key, which the caller then holds, or NULL. */
struct cached_footprint *footprint_cache_find(struct footprint_cache *cache, const void *key, size_t key_size);
void footprint_cache_add(struct footprint_cache *cache, struct cached_footprint *footprint);
void footprint_cache_free(struct footprint_cache *cache);

/* The same for a cache of one, which is under `lock`. */
struct cached_footprint *footprint_recall(struct lock *lock, struct cached_footprint *const *entry, const void *key,
                                          size_t key_size);
void footprint_remember(struct lock *lock, struct cached_footprint **entry, struct cached_footprint *footprint);

/* Accepts NULL. */
void footprint_drop(struct cached_footprint *footprint);
