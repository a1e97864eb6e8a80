/* The frames of the call in progress. Each thread remembers its walks, so a repeat only compares a few words. */
#pragma once

#include "host/walk.h"

struct stack {
    uint64_t key;
    struct caller caller;
    const struct site *site;      /* of the frames here, whatever script is behind them */
    const struct module *binding; /* the module that made the call, if it did so for a script */
    size_t depth, load_count, unloadable_count;
    const struct frame *frames; /* innermost first */
    struct module **unloadable; /* those of the frames' modules that dlclose() can remove */
    struct load loads[];
};

/* Valid until the thread captures another. NULL when memory has run out. */
const struct stack *stack_capture(struct host_thread *thread, const struct caller *caller);

/* The frame whose variables may lie at `address`, or NULL. */
static inline const struct frame *frame_holding(const struct stack *stack, uintptr_t address)
{
    for (size_t i = 0; i < stack->depth && address >= stack->frames[i].sp; i++) {
        if (address < stack->frames[i].cfa)
            return &stack->frames[i];
    }
    return NULL;
}
