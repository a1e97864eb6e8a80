#include "base/lock.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

enum { SPINS = 200, YIELDS = 20, NAP_NANOSECONDS = 50000 };

unsigned process_generation = 1;

static struct fork_delay *fork_delays;

void lock_delay_fork(struct fork_delay *delay)
{
    delay->next = fork_delays;
    fork_delays = delay;
}

static void release_up_to(const struct fork_delay *end)
{
    for (struct fork_delay *delay = fork_delays; delay != end; delay = delay->next)
        lock_release(delay->lock);
}

/* Waits with none held, so these locks may nest in any order. */
static void prepare_fork(void)
{
    for (struct fork_delay *delay = fork_delays; delay;) {
        if (lock_try(delay->lock)) {
            delay = delay->next;
            continue;
        }
        release_up_to(delay);
        lock_acquire(delay->lock);
        lock_release(delay->lock);
        delay = fork_delays;
    }
}

static void resume_parent(void)
{
    release_up_to(NULL);
}

static void enter_child(void)
{
    process_generation++;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(prepare_fork, resume_parent, enter_child);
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
