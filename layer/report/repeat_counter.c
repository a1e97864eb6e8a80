/* The hash table of repeat counters, and counting that stays cheap when many threads repeat one finding. */
#include "report/repeat_counter.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/relaxed.h"
#include "base/thread.h"

enum { BUCKET_BITS = 14, SLOT_COUNT = 16, CACHE_LINE = 64, COUNT_THAT_EARNS_SLOTS = 256 };

/* Threads count in different slots, so that a finding in everybody's inner loop shares no cache line. */
struct thread_slot {
    char padding[CACHE_LINE - 3 * sizeof(uint64_t)];
    atomic_uint owner; /* the first thread to count here, which needs no locked instruction */
    _Atomic uint64_t owner_count, others_count;
};

atomic_uint repeat_round;
static _Atomic(struct repeat_counter *) buckets[1 << BUCKET_BITS];
static _Atomic(struct repeat_counter *) newest;

static _Atomic(struct repeat_counter *) *bucket_of(const struct repeat_key *key)
{
    uint64_t detail = hash_word(key->variant ^ (uintptr_t)key->kernel) + key->argument_number + LOAD(repeat_round);
    return &buckets[hash_word((uintptr_t)key->site ^ detail ^ key->rule) >> (64 - BUCKET_BITS)];
}

static struct repeat_counter *search(struct repeat_counter *counter, const struct repeat_key *key)
{
    for (; counter; counter = counter->next_in_bucket) {
        if (counter->key.site == key->site && counter->key.rule == key->rule && counter->key.variant == key->variant &&
            repeat_counter_is_for(counter, key->kernel, key->argument_number))
            return counter;
    }
    return NULL;
}

struct repeat_counter *repeat_counter_find(const struct repeat_key *key)
{
    return search(atomic_load_explicit(bucket_of(key), memory_order_acquire), key);
}

struct repeat_counter *repeat_counter_add(const struct repeat_key *key, bool suppressed,
                                          struct repeat_counter *counted_in, bool *is_new)
{
    *is_new = false;
    struct repeat_counter *counter = allocate(1, sizeof *counter);
    if (!counter)
        return repeat_counter_find(key);
    *counter = (struct repeat_counter){
        .key = *key, .generation = process_generation, .round = repeat_round, .suppressed = suppressed};
    counter->counted_in = counted_in ? counted_in->counted_in : counter;

    _Atomic(struct repeat_counter *) *bucket = bucket_of(key);
    counter->next_in_bucket = atomic_load(bucket);
    do {
        struct repeat_counter *rival = search(counter->next_in_bucket, key);
        if (rival) {
            free(counter);
            return rival;
        }
    } while (!atomic_compare_exchange_weak(bucket, &counter->next_in_bucket, counter));

    counter->older = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &counter->older, counter))
        continue;
    *is_new = true;
    return counter;
}

static void count_as_owner(struct thread_slot *slot)
{
    STORE(slot->owner_count, LOAD(slot->owner_count) + 1);
}

static COLD void count_without_own_slot(struct repeat_counter *counter, struct thread_slot *slots)
{
    if (!slots) {
        /* Slots take a kilobyte, which few findings need. The extra one keeps the heap's next block away. */
        if (++counter->shared_count == COUNT_THAT_EARNS_SLOTS)
            counter->slots = allocate(SLOT_COUNT + 1, sizeof *slots);
        return;
    }
    struct thread_slot *slot = &slots[thread_number() % SLOT_COUNT];
    unsigned nobody = 0;
    if (atomic_compare_exchange_strong(&slot->owner, &nobody, thread_number()))
        count_as_owner(slot);
    else
        slot->others_count++;
}

void repeat_counter_increment(struct repeat_counter *counter)
{
    struct thread_slot *slots = atomic_load_explicit(&counter->counted_in->slots, memory_order_acquire);
    unsigned thread = own_thread_number;
    if (LIKELY(slots && thread && LOAD(slots[thread % SLOT_COUNT].owner) == thread))
        count_as_owner(&slots[thread % SLOT_COUNT]);
    else
        count_without_own_slot(counter->counted_in, slots);
}

uint64_t repeat_counter_total(const struct repeat_counter *counter)
{
    const struct thread_slot *slots = atomic_load(&counter->slots);
    uint64_t total = counter->shared_count;
    for (size_t i = 0; slots && i < SLOT_COUNT; i++)
        total += LOAD(slots[i].owner_count) + LOAD(slots[i].others_count);
    return total;
}

const struct repeat_counter *repeat_counter_next(const struct repeat_counter *previous)
{
    const struct repeat_counter *counter = previous ? previous->older : atomic_load(&newest);
    return counter && counter->generation == process_generation ? counter : NULL;
}
