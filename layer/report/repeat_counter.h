/* How often each finding has been repeated in this process. Lock-free; a counter lasts as long as the process. */
#pragma once

#include "base/lock.h"
#include "base/relaxed.h"
#include "report/rules/rules.h"

#include <stdatomic.h>
#include <stdint.h>

struct repeat_key {
    const void *site;
    const char *kernel;
    uint64_t variant;
    enum rule rule;
    unsigned argument_number; /* the index of the kernel's argument plus 1, or 0 for none */
};

struct repeat_counter {
    struct repeat_key key;
    unsigned generation; /* the child of a fork() starts afresh */
    unsigned round;      /* and so does each test */
    bool suppressed;
    struct repeat_counter *counted_in; /* itself, unless another key stands for the same mistake */
    _Atomic uint64_t id;               /* of the finding that was printed for it */
    _Atomic uint64_t shared_count;     /* until there are `slots` */
    _Atomic(struct thread_slot *) slots;
    struct repeat_counter *next_in_bucket, *older;
};

extern atomic_uint repeat_round;

/* From now on, no finding is a repeat of an earlier one. */
static inline void repeat_counters_start_round(void)
{
    repeat_round++;
}

static inline bool repeat_counter_is_for(const struct repeat_counter *counter, const char *kernel,
                                         unsigned argument_number)
{
    return counter->key.kernel == kernel && counter->key.argument_number == argument_number &&
           counter->generation == process_generation && counter->round == LOAD(repeat_round);
}

struct repeat_counter *repeat_counter_find(const struct repeat_key *key);

/* Returns the counter for `key`, or NULL without memory. Of racing threads, exactly one sees `*is_new`. */
struct repeat_counter *repeat_counter_add(const struct repeat_key *key, bool suppressed,
                                          struct repeat_counter *counted_in, bool *is_new);

/* Counts an occurrence that was not printed. */
void repeat_counter_increment(struct repeat_counter *counter);
uint64_t repeat_counter_total(const struct repeat_counter *counter);

/* Walks this process's counters, starting from NULL. */
const struct repeat_counter *repeat_counter_next(const struct repeat_counter *previous);
