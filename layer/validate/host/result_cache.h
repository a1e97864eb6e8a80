/* Each thread's cache of the results of check_pointer_use(). */
#pragma once

#include "base/hash.h"
#include "validate/host/pointer_use.h"

enum { RESULT_CACHE_BITS = 8 };

/* The site and the stack pointer settle where the frames are. */
struct cached_result {
    const struct site *site;
    uintptr_t stack;
    struct pointer_use use;
    struct module *unloadable; /* that holds the variable */
    struct check_result result;
    struct repeat_counter *repeats; /* counts the finding that the result has led to */
};

/* Each use has two entries to choose from, so that two uses in one loop do not evict each other. */
static inline struct cached_result *cache_pair_for(const struct host_thread *thread, const struct site *site,
                                                   const struct pointer_use *use)
{
    uint64_t hash = hash_word(((uintptr_t)site << 7) + use->purpose + use->address);
    return (struct cached_result *)thread->check_results + (hash >> (64 - RESULT_CACHE_BITS) & ~UINT64_C(1));
}

static HOT_INLINE bool is_result_for(const struct cached_result *entry, const struct call *call,
                                     const struct pointer_use *use)
{
    const struct pointer_use *cached = &entry->use;
    return entry->site == call->site && entry->stack == call->caller.stack && cached->address == use->address &&
           cached->size == use->size && cached->purpose == use->purpose && cached->stored == use->stored &&
           is_same_number(cached->number, use->number) &&
           (LIKELY(!entry->unloadable) || module_is_loaded(entry->unloadable));
}

/* For a call whose site is known. NULL if the use is new. */
static HOT_INLINE struct cached_result *find_cached_result(const struct host_thread *thread, const struct call *call,
                                                           const struct pointer_use *use)
{
    if (UNLIKELY(!thread->check_results))
        return NULL;
    struct cached_result *pair = cache_pair_for(thread, call->site, use);
    return LIKELY(is_result_for(pair, call, use)) ? pair : is_result_for(pair + 1, call, use) ? pair + 1 : NULL;
}
