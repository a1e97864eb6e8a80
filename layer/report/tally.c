#include "report/tally.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/relaxed.h"
#include "base/thread.h"

enum { BUCKET_BITS = 14, STRIPE_COUNT = 16, CACHE_LINE = 64 };

/* Threads count in different stripes, so that a finding in everybody's inner loop shares no cache line. */
struct stripe {
    char padding[CACHE_LINE - 3 * sizeof(uint64_t)];
    atomic_uint owner; /* the first thread to count here, which needs no locked instruction */
    _Atomic uint64_t owner_count, others_count;
};

static _Atomic(struct tally *) buckets[1 << BUCKET_BITS];
static _Atomic(struct tally *) newest;

static _Atomic(struct tally *) *bucket_of(const struct tally_key *key)
{
    uint64_t hash = hash_word((uintptr_t)key->site ^ hash_word(key->variant ^ (uintptr_t)key->kernel) ^ key->rule);
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static struct tally *search(struct tally *tally, const struct tally_key *key)
{
    for (; tally; tally = tally->next_in_bucket) {
        if (tally->key.site == key->site && tally->key.rule == key->rule && tally->key.variant == key->variant &&
            tally_is_for(tally, key->kernel))
            return tally;
    }
    return NULL;
}

struct tally *tally_find(const struct tally_key *key)
{
    return search(atomic_load_explicit(bucket_of(key), memory_order_acquire), key);
}

struct tally *tally_add(const struct tally_key *key, bool suppressed, struct tally *counted_in, bool *is_new)
{
    *is_new = false;
    struct tally *tally = allocate(1, sizeof *tally);
    if (!tally)
        return tally_find(key);
    *tally = (struct tally){.key = *key, .generation = process_generation, .suppressed = suppressed};
    tally->counted_in = counted_in ? counted_in : tally;

    _Atomic(struct tally *) *bucket = bucket_of(key);
    tally->next_in_bucket = atomic_load(bucket);
    do {
        struct tally *rival = search(tally->next_in_bucket, key);
        if (rival) {
            free(tally);
            return rival;
        }
    } while (!atomic_compare_exchange_weak(bucket, &tally->next_in_bucket, tally));

    tally->older = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &tally->older, tally))
        continue;
    *is_new = true;
    return tally;
}

/* Most findings never repeat, so stripes are made on demand. The extra one keeps the heap's next block away. */
static COLD struct stripe *add_stripes(struct tally *tally)
{
    struct stripe *rival = NULL;
    struct stripe *stripes = allocate(STRIPE_COUNT + 1, sizeof *stripes);
    if (atomic_compare_exchange_strong(&tally->stripes, &rival, stripes))
        return stripes;
    free(stripes);
    return rival;
}

static void count_as_owner(struct stripe *stripe)
{
    STORE(stripe->owner_count, LOAD(stripe->owner_count) + 1);
}

static COLD void count_in_strange_stripe(struct tally *tally, struct stripe *stripes)
{
    if (!stripes && !(stripes = add_stripes(tally)))
        return;
    struct stripe *stripe = &stripes[thread_number() % STRIPE_COUNT];
    unsigned nobody = 0;
    if (atomic_compare_exchange_strong(&stripe->owner, &nobody, thread_number()))
        count_as_owner(stripe);
    else
        stripe->others_count++;
}

void tally_count(struct tally *tally)
{
    struct stripe *stripes = atomic_load_explicit(&tally->counted_in->stripes, memory_order_acquire);
    unsigned thread = own_thread_number;
    if (LIKELY(stripes && thread && LOAD(stripes[thread % STRIPE_COUNT].owner) == thread))
        count_as_owner(&stripes[thread % STRIPE_COUNT]);
    else
        count_in_strange_stripe(tally->counted_in, stripes);
}

uint64_t tally_total(const struct tally *tally)
{
    const struct stripe *stripes = atomic_load(&tally->stripes);
    uint64_t total = 0;
    for (size_t i = 0; stripes && i < STRIPE_COUNT; i++)
        total += LOAD(stripes[i].owner_count) + LOAD(stripes[i].others_count);
    return total;
}

const struct tally *tally_next(const struct tally *previous)
{
    const struct tally *tally = previous ? previous->older : atomic_load(&newest);
    return tally && tally->generation == process_generation ? tally : NULL;
}
