/* A four-byte lock for short sections. Zero is unlocked.
 *
 * It holds the generation of the process that took it, so a lock that another thread held at fork() counts as free in
 * the child. Keep what a global lock protects usable after every single store, or else make fork() wait for it. */
#pragma once

#include "base/macros.h"

#include <stdatomic.h>
#include <stdbool.h>

struct lock {
    atomic_uint holder;
};

/* Starts at 1 and rises in the child of each fork(). */
extern unsigned process_generation;

void lock_acquire_contended(struct lock *lock);

struct fork_delay {
    struct lock *lock;
    struct fork_delay *next;
};

/* Only for constructors. */
void lock_delay_fork(struct fork_delay *delay);

/* Defines a global lock that fork() waits for, so that the child never finds its section half done. */
#define LOCK_THAT_DELAYS_FORK(name)                                \
    static struct lock name;                                       \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        static struct fork_delay delay = {.lock = &(name)};        \
        lock_delay_fork(&delay);                                   \
    }

static inline bool lock_try(struct lock *lock)
{
    return atomic_exchange_explicit(&lock->holder, process_generation, memory_order_acquire) != process_generation;
}

static inline void lock_acquire(struct lock *lock)
{
    if (UNLIKELY(!lock_try(lock)))
        lock_acquire_contended(lock);
}

static inline void lock_release(struct lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_release);
}
