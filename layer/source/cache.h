/* Results on disk, under a hash of all that went into them. Any number of processes may share the folder. Whatever goes
 * wrong, and with the option cache=0, an entry is simply not there. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Past either, the entries that were used longest ago are removed. */
enum { CACHE_MOST_MEGABYTES = 256, CACHE_MOST_ENTRIES = 8192 };

struct cache_key {
    uint64_t halves[2];
};

/* `kind` keeps apart the different things that are cached. */
struct cache_key cache_key_for(const char *kind);
void cache_key_add(struct cache_key *key, const void *bytes, size_t size);
void cache_key_add_string(struct cache_key *key, const char *string);

static inline bool cache_keys_equal(struct cache_key a, struct cache_key b)
{
    return a.halves[0] == b.halves[0] && a.halves[1] == b.halves[1];
}

/* `contents` must be empty. */
bool cache_read(struct cache_key key, struct text *contents);
void cache_write(struct cache_key key, const struct text *contents);
