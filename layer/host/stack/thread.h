/* What each thread keeps to itself, so that a repeated call needs no lock. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

enum { STACK_SLOT_BITS = 10 };

struct host_thread {
    uintptr_t id;                    /* unlike a pthread_t, never reused */
    uintptr_t stack_low, stack_high; /* both 0 if not known */
    size_t stack_count;
    void *check_results, *script_lines, *rejected_call; /* their users allocate these */
    struct stack *stacks[1 << STACK_SLOT_BITS];
    size_t latest_slot;                        /* of the stack that was captured last */
    uint16_t successors[1 << STACK_SLOT_BITS]; /* for each slot, the one that was captured after it */
};

extern _Thread_local struct host_thread *current_host_thread;
COLD struct host_thread *host_thread_create(void);

/* NULL when memory has run out. */
static inline struct host_thread *host_thread(void)
{
    struct host_thread *thread = current_host_thread;
    return LIKELY(thread) ? thread : host_thread_create();
}

/* False on a fiber or an alternate signal stack. */
static inline bool is_on_thread_stack(const struct host_thread *thread, uintptr_t address)
{
    return address >= thread->stack_low && address < thread->stack_high;
}

void host_thread_forget_stacks(struct host_thread *thread);
