/* Switches to a stack of the layer's own, and keeps a few of them for reuse. */
#include "base/own_stack.h"

#include "base/allocate.h"
#include "base/macros.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_SIZE = 8 << 20, GUARD_SIZE = 64 << 10, KEPT_STACKS = 4 };

/* One mapping. The contexts are here because they are too large for the caller's stack. */
struct own_stack {
    char guard[GUARD_SIZE];
    char bytes[STACK_SIZE];
    ucontext_t task_context, caller_context;
    void (*task)(void *);
    void *argument;
    volatile bool has_started;
    void *sanitizer_state;
};

/* These are never unmapped. More are mapped for as long as all of them are busy. */
static struct kept_stack {
    atomic_bool busy;
    _Atomic(struct own_stack *) stack;
} kept_stacks[KEPT_STACKS];

static _Thread_local struct own_stack *starting; /* makecontext() cannot pass a pointer */

/* Present if the program runs under AddressSanitizer, which must know which stack is in use. */
extern void sanitizer_start_switch(void **state, const void *bottom,
                                   size_t size) __asm__("__sanitizer_start_switch_fiber") __attribute__((weak));
extern void sanitizer_finish_switch(void *state, const void **old_bottom,
                                    size_t *old_size) __asm__("__sanitizer_finish_switch_fiber") __attribute__((weak));

static struct own_stack *map_stack(void)
{
    struct own_stack *stack = mmap(NULL, sizeof *stack, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        note_memory_ran_out();
        return NULL;
    }
    mprotect(stack->guard, sizeof stack->guard, PROT_NONE);
    return stack;
}

__attribute__((no_sanitize("address"))) static void run_task(void)
{
    struct own_stack *stack = starting;
    const void *caller_bottom = NULL;
    size_t caller_size = 0;
    if (sanitizer_finish_switch)
        sanitizer_finish_switch(stack->sanitizer_state, &caller_bottom, &caller_size);
    stack->task(stack->argument);
    if (sanitizer_start_switch)
        sanitizer_start_switch(&stack->sanitizer_state, caller_bottom, caller_size);
}

/* Not by swapcontext(), about which AddressSanitizer would print a warning into the program's output. */
__attribute__((no_sanitize("address"))) static void switch_to(struct own_stack *stack)
{
    void *sanitizer_state = NULL;
    stack->has_started = false;
    getcontext(&stack->task_context);
    stack->task_context.uc_stack = (stack_t){.ss_sp = stack->bytes, .ss_size = sizeof stack->bytes};
    stack->task_context.uc_link = &stack->caller_context;
    makecontext(&stack->task_context, run_task, 0);
    if (sanitizer_start_switch)
        sanitizer_start_switch(&sanitizer_state, stack->bytes, sizeof stack->bytes);

    getcontext(&stack->caller_context); /* returns again when the task has ended */
    if (!stack->has_started) {
        stack->has_started = true;
        starting = stack;
        setcontext(&stack->task_context);
    }
    if (sanitizer_finish_switch)
        sanitizer_finish_switch(sanitizer_state, NULL, NULL);
}

static bool is_on_upper_half_of_kept_stack(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    for (size_t i = 0; i < LENGTH(kept_stacks); i++) {
        const struct own_stack *stack = kept_stacks[i].stack;
        if (stack && here - (uintptr_t)&stack->bytes[STACK_SIZE / 2] < STACK_SIZE / 2)
            return true;
    }
    return false;
}

static struct kept_stack *take_kept_stack(void)
{
    for (size_t i = 0; i < LENGTH(kept_stacks); i++) {
        if (!atomic_exchange(&kept_stacks[i].busy, true))
            return &kept_stacks[i];
    }
    return NULL;
}

static bool run_on_another_stack(void (*task)(void *), void *argument)
{
    struct kept_stack *kept = take_kept_stack();
    struct own_stack *stack = kept ? atomic_load(&kept->stack) : NULL;
    if (!stack)
        stack = map_stack();
    if (kept)
        kept->stack = stack;
    if (stack) {
        stack->task = task;
        stack->argument = argument;
        switch_to(stack);
    }
    bool has_run = stack != NULL;
    if (kept)
        kept->busy = false;
    else if (stack)
        munmap(stack, sizeof *stack);
    return has_run;
}

bool run_on_own_stack(void (*task)(void *), void *argument)
{
    int saved_errno = errno, cancel_state;
    bool has_run = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (is_on_upper_half_of_kept_stack())
        task(argument);
    else
        has_run = run_on_another_stack(task, argument);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return has_run;
}
