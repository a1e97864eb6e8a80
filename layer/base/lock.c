/* Waiting for locks, and carrying them across fork(). */
#include "base/lock.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SPINS = 200, YIELDS = 20, NAP_NANOSECONDS = 50000 };
enum { HAS_SLEEPERS = 1 };

unsigned process_generation = 1;

static struct fork_delay *fork_delays;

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

static void futex(struct sleeping_lock *lock, int operation, unsigned value)
{
    int saved_errno = errno;
    syscall(SYS_futex, &lock->state, operation, value, NULL, NULL, 0);
    errno = saved_errno;
}

static bool sleeping_lock_try(struct sleeping_lock *lock)
{
    unsigned state = atomic_load_explicit(&lock->state, memory_order_relaxed);
    return state / 2 != process_generation &&
           atomic_compare_exchange_strong(&lock->state, &state, 2 * process_generation);
}

void sleeping_lock_acquire(struct sleeping_lock *lock, enum lock_rank rank)
{
    lock_order_enter(lock, rank);
    if (sleeping_lock_try(lock))
        return;
    unsigned contended = 2 * process_generation + HAS_SLEEPERS;
    while (atomic_exchange(&lock->state, contended) / 2 == process_generation)
        futex(lock, FUTEX_WAIT_PRIVATE, contended);
}

void sleeping_lock_release(struct sleeping_lock *lock)
{
    lock_order_leave(lock);
    if (atomic_exchange(&lock->state, 0) & HAS_SLEEPERS)
        futex(lock, FUTEX_WAKE_PRIVATE, 1);
}

void lock_delay_fork(struct fork_delay *delay)
{
    delay->next = fork_delays;
    fork_delays = delay;
}

static void release_up_to(const struct fork_delay *end)
{
    for (struct fork_delay *delay = fork_delays; delay != end; delay = delay->next) {
        if (delay->lock)
            lock_release(delay->lock);
        else
            sleeping_lock_release(delay->sleeping_lock);
    }
}

static void wait_until_free(const struct fork_delay *delay)
{
    if (delay->lock) {
        lock_acquire(delay->lock);
        lock_release(delay->lock);
    } else {
        sleeping_lock_acquire(delay->sleeping_lock, LOCK_RANK_OUTPUT);
        sleeping_lock_release(delay->sleeping_lock);
    }
}

/* Waits with none held, so the order of the list does not matter. */
static void prepare_fork(void)
{
    for (struct fork_delay *delay = fork_delays; delay;) {
        if (delay->lock ? lock_try(delay->lock) : sleeping_lock_try(delay->sleeping_lock)) {
            delay = delay->next;
            continue;
        }
        release_up_to(delay);
        wait_until_free(delay);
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
