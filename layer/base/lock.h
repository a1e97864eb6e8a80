/* Four-byte locks, for which zero is unlocked. base/lock_order.h has the order in which they may be taken.
 *
 * A lock holds the generation of the process that took it, so one that another thread held at fork() counts as free in
 * the child. Keep what a global lock protects usable after every single store, or else make fork() wait for it. */
#pragma once

#include "base/lock_order.h"
#include "base/macros.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Starts at 1 and rises in the child of each fork(). */
extern unsigned process_generation;

/* A spin lock, for sections that only update records: no system call, no driver call, no pass over the user's data. */
struct lock {
    atomic_uint holder;
};

void lock_acquire_contended(struct lock *lock);

static inline bool lock_try(struct lock *lock)
{
    return atomic_exchange_explicit(&lock->holder, process_generation, memory_order_acquire) != process_generation;
}

static inline void lock_acquire_ranked(struct lock *lock, enum lock_rank rank)
{
    lock_order_enter(lock, rank);
    if (UNLIKELY(!lock_try(lock)))
        lock_acquire_contended(lock);
}

/* For a section that takes no other lock. */
static inline void lock_acquire(struct lock *lock)
{
    lock_acquire_ranked(lock, LOCK_RANK_INNERMOST);
}

static inline void lock_release(struct lock *lock)
{
    lock_order_leave(lock);
    atomic_store_explicit(&lock->holder, 0, memory_order_release);
}

/* A lock for slow sections. Threads that wait for it sleep. */
struct sleeping_lock {
    atomic_uint state; /* twice the holder's generation, plus 1 if a thread may be asleep */
};

void sleeping_lock_acquire(struct sleeping_lock *lock, enum lock_rank rank);
void sleeping_lock_release(struct sleeping_lock *lock);

struct fork_delay {
    struct lock *lock; /* one of these two */
    struct sleeping_lock *sleeping_lock;
    struct fork_delay *next;
};

/* Only for constructors. */
void lock_delay_fork(struct fork_delay *delay);

#define DEFINE_LOCK_THAT_DELAYS_FORK(type, name)                   \
    static struct type name;                                       \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        static struct fork_delay delay = {.type = &(name)};        \
        lock_delay_fork(&delay);                                   \
    }

/* Each defines a global lock that fork() waits for, so that the child never finds its section half done. */
#define LOCK_THAT_DELAYS_FORK(name) DEFINE_LOCK_THAT_DELAYS_FORK(lock, name)
#define SLEEPING_LOCK_THAT_DELAYS_FORK(name) DEFINE_LOCK_THAT_DELAYS_FORK(sleeping_lock, name)
