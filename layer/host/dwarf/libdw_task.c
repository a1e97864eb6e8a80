/* Runs the tasks that use libdw, one at a time. */
#include "host/dwarf/libdw_task.h"

#include "base/allocate.h"
#include "base/lock.h"
#include "base/own_stack.h"

#include <setjmp.h>
#include <sys/mman.h>

enum { MEMORY_NEEDED = 16 << 20 };

SLEEPING_LOCK_THAT_DELAYS_FORK(lock)

static jmp_buf task_exit;
static bool has_run_out;

void abandon_libdw_task(void)
{
    has_run_out = true;
    note_memory_ran_out();
    longjmp(task_exit, 1);
}

/* libdw does not check all of its allocations, so it is kept away from the end of memory. */
static bool has_enough_memory(void)
{
    void *probe = mmap(NULL, MEMORY_NEEDED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe == MAP_FAILED)
        note_memory_ran_out();
    return probe != MAP_FAILED && munmap(probe, MEMORY_NEEDED) == 0;
}

struct job {
    void (*task)(void *);
    void *argument;
};

static void run_job(void *argument)
{
    const struct job *job = argument;
    sleeping_lock_acquire(&lock, LOCK_RANK_DWARF);
    if (!has_run_out && has_enough_memory()) {
        if (setjmp(task_exit) == 0)
            job->task(job->argument);
    }
    sleeping_lock_release(&lock);
}

void run_libdw_task(void (*task)(void *), void *argument)
{
    run_on_own_stack(run_job, &(struct job){task, argument});
}
