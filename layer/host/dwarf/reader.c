#include "host/dwarf/reader.h"

#include "base/allocate.h"
#include "base/lock.h"
#include "host/stack/thread.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_NEEDED = 1 << 20, MEMORY_NEEDED = 16 << 20 };

LOCK_THAT_DELAYS_FORK(lock)

static struct {
    void *stack;
    ucontext_t context, resume;
    void (*task)(void *);
    void *argument;
} spare;

static jmp_buf way_out;
static bool has_run_out;

void reader_ran_out(void)
{
    has_run_out = true;
    note_memory_ran_out();
    longjmp(way_out, 1);
}

/* libdw does not check all of its allocations, so it is kept away from the end of memory. */
static bool has_enough_memory(void)
{
    void *probe = mmap(NULL, MEMORY_NEEDED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (probe == MAP_FAILED)
        note_memory_ran_out();
    return probe != MAP_FAILED && munmap(probe, MEMORY_NEEDED) == 0;
}

static void attempt(void (*task)(void *), void *argument)
{
    if (has_run_out || !has_enough_memory())
        return;
    if (setjmp(way_out) == 0)
        task(argument);
}

static void enter_spare_stack(void)
{
    attempt(spare.task, spare.argument);
}

static void run_on_spare_stack(void (*task)(void *), void *argument)
{
    if (!spare.stack || spare.stack == MAP_FAILED)
        spare.stack = mmap(NULL, STACK_NEEDED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    spare.task = task;
    spare.argument = argument;
    if (spare.stack == MAP_FAILED || getcontext(&spare.context) != 0)
        return;
    spare.context.uc_stack = (stack_t){.ss_sp = spare.stack, .ss_size = STACK_NEEDED};
    spare.context.uc_link = &spare.resume;
    makecontext(&spare.context, enter_spare_stack, 0);
    swapcontext(&spare.resume, &spare.context);
}

static bool has_enough_stack(void)
{
    const struct host_thread *thread = host_thread();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return thread && is_on_thread_stack(thread, here) && here - thread->stack_low >= STACK_NEEDED;
}

void run_reader(void (*task)(void *), void *argument)
{
    int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    bool roomy = has_enough_stack();
    lock_acquire(&lock);
    if (roomy)
        attempt(task, argument);
    else
        run_on_spare_stack(task, argument);
    lock_release(&lock);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}
