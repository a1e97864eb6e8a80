/* How often each finding has occurred in this process. Lock-free; a tally lasts as long as the process. */
#pragma once

#include "base/lock.h"
#include "report/rules/rules.h"

#include <stdatomic.h>
#include <stdint.h>

struct tally_key {
    const void *site;
    const char *kernel;
    uint64_t variant;
    enum rule rule;
};

struct tally {
    struct tally_key key;
    unsigned generation; /* the child of a fork() starts afresh */
    bool suppressed;
    struct tally *counted_in; /* usually itself */
    _Atomic uint64_t id;      /* of the finding that was printed for it */
    _Atomic(struct stripe *) stripes;
    struct tally *next_in_bucket, *older;
};

static inline bool tally_is_for(const struct tally *tally, const char *kernel)
{
    return tally->key.kernel == kernel && tally->generation == process_generation;
}

struct tally *tally_find(const struct tally_key *key);

/* Returns the tally for `key`, or NULL without memory. Of racing threads, exactly one sees `*is_new`. */
struct tally *tally_add(const struct tally_key *key, bool suppressed, struct tally *counted_in, bool *is_new);

/* Counts an occurrence that was not printed. */
void tally_count(struct tally *tally);
uint64_t tally_total(const struct tally *tally);

/* Walks this process's tallies, starting from NULL. */
const struct tally *tally_next(const struct tally *previous);
