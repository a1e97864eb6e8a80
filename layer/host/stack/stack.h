/* The frames of the call in progress. Each thread remembers its walks, so a repeat only compares a few words. */
#pragma once

#include "host/stack/peek.h"
#include "host/stack/walk.h"

struct stack {
    uint64_t key;
    struct caller caller;
    const struct site *site;      /* of the frames here, whatever script is behind them */
    const struct module *binding; /* the module that made the call, if it did so for a script */
    size_t depth, unloadable_count;
    size_t direct_load_count;   /* the first loads, whose addresses are certain to be mapped */
    size_t load_count;          /* the others are on a fiber's stack, whose end is not known, or past that end */
    bool needs_slow_checks;     /* it has such loads, or unloadable modules */
    const struct frame *frames; /* innermost first */
    struct module **unloadable; /* those of the frames' modules that dlclose() can remove */
    struct load loads[];
};

static inline bool starts_at(const struct stack *stack, const struct caller *caller)
{
    return stack->caller.return_address == caller->return_address && stack->caller.frame == caller->frame &&
           stack->caller.stack == caller->stack;
}

/* Of the direct loads, in the order of the walk. */
static inline const struct load *first_changed_load(const struct stack *stack)
{
    for (const struct load *load = stack->loads, *end = load + stack->direct_load_count; load < end; load++) {
        if (word_at(load->address) != load->value)
            return load;
    }
    return NULL;
}

bool passes_slow_checks(const struct stack *stack);
const struct stack *stack_search(struct host_thread *thread, const struct caller *caller);

/* Valid until the thread captures another. NULL when memory has run out. */
static HOT_INLINE const struct stack *stack_capture(struct host_thread *thread, const struct caller *caller)
{
    /* A loop makes its calls in the same order each time round. */
    size_t slot = thread->successors[thread->latest_slot];
    const struct stack *stack = thread->stacks[slot];
    if (UNLIKELY(!stack || !starts_at(stack, caller) || (stack->needs_slow_checks && !passes_slow_checks(stack)) ||
                 first_changed_load(stack)))
        return stack_search(thread, caller);
    thread->latest_slot = slot;
    return stack;
}

/* The frame whose variables may lie at `address`, or NULL. */
static inline const struct frame *frame_holding(const struct stack *stack, uintptr_t address)
{
    for (size_t i = 0; i < stack->depth && address >= stack->frames[i].sp; i++) {
        if (address < stack->frames[i].cfa)
            return &stack->frames[i];
    }
    return NULL;
}
