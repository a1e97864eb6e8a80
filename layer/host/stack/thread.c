/* Creates and destroys each thread's record. */
#include "host/stack/thread.h"

#include "base/allocate.h"
#include "base/own_stack.h"
#include "base/sizes.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

enum { MAX_STACK_SIZE = 1 << 30 }; /* an unlimited stack is said to reach down to the heap, which then grows into it */

_Thread_local struct host_thread *current_host_thread;

static pthread_key_t exit_key;
static bool has_exit_key;

void host_thread_forget_stacks(struct host_thread *thread)
{
    for (size_t i = 0; i < LENGTH(thread->stacks); i++) {
        free(thread->stacks[i]);
        thread->stacks[i] = NULL;
    }
    thread->stack_count = 0;
}

static void destroy(void *record)
{
    struct host_thread *thread = record;
    current_host_thread = NULL;
    host_thread_forget_stacks(thread);
    free(thread->check_results);
    free(thread->script_lines);
    free(thread->rejected_call);
    free(thread);
}

__attribute__((constructor)) static void watch_for_thread_exit(void)
{
    has_exit_key = pthread_key_create(&exit_key, destroy) == 0;
}

/* For the main thread the C library parses /proc/self/maps. */
static void find_stack(void *record)
{
    struct host_thread *thread = record;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void *low;
    size_t size;
    if (pthread_attr_getstack(&attributes, &low, &size) == 0) {
        thread->stack_high = (uintptr_t)low + size;
        thread->stack_low = thread->stack_high - size_min(size, MAX_STACK_SIZE);
    }
    pthread_attr_destroy(&attributes);
}

struct host_thread *host_thread_create(void)
{
    static atomic_uintptr_t thread_count;
    struct host_thread *thread = allocate(1, sizeof *thread);
    if (!thread)
        return NULL;
    int saved_errno = errno;
    thread->id = atomic_fetch_add(&thread_count, 1) + 1;
    run_on_own_stack(find_stack, thread);
    if (has_exit_key)
        pthread_setspecific(exit_key, thread);
    errno = saved_errno;
    current_host_thread = thread;
    return thread;
}
