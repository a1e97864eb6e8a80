#include "base/lock.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

enum { SPINS = 200, YIELDS = 20, NAP_NANOSECONDS = 50000 };

unsigned process_generation = 1;

static void enter_child(void)
{
    process_generation++;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, enter_child);
}

void lock_acquire_contended(struct lock *lock)
{
    int saved_errno = errno;
    unsigned attempts = 0;
    while (atomic_load_explicit(&lock->holder, memory_order_relaxed) == process_generation || !lock_try(lock)) {
        /* Yielding alone would starve a holder of lower priority. */
        if (attempts >= SPINS + YIELDS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        else if (attempts++ >= SPINS)
            sched_yield();
    }
    errno = saved_errno;
}
