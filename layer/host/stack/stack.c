/* Each thread's table of the stacks that it has walked. */
#include "host/stack/stack.h"

#include "base/allocate.h"
#include "base/hash.h"

#include <string.h>

enum { SLOT_MASK = (1 << STACK_SLOT_BITS) - 1, MAX_REMEMBERED = 1 << (STACK_SLOT_BITS - 1) };

static uint64_t first_key(const struct caller *caller)
{
    return hash_word(caller->return_address ^ caller->frame << 17);
}

static struct stack **slot_for(struct host_thread *thread, uint64_t key)
{
    size_t slot = key >> (64 - STACK_SLOT_BITS);
    while (thread->stacks[slot] && thread->stacks[slot]->key != key)
        slot = (slot + 1) & SLOT_MASK;
    return &thread->stacks[slot];
}

static void list_unloadable(struct stack *stack, struct module *module)
{
    if (!module || module->permanent)
        return;
    for (size_t i = 0; i < stack->unloadable_count; i++) {
        if (stack->unloadable[i] == module)
            return;
    }
    stack->unloadable[stack->unloadable_count++] = module;
}

static struct stack *stack_of_walk(const struct walk *walk)
{
    size_t loads_size = walk->load_count * sizeof *walk->loads;
    size_t frames_size = walk->depth * sizeof *walk->frames;
    struct stack *stack = allocate(1, sizeof *stack + loads_size + frames_size + walk->depth * sizeof(struct module *));
    if (!stack)
        return NULL;
    stack->depth = walk->depth;
    stack->load_count = walk->load_count;
    memcpy(stack->loads, walk->loads, loads_size);
    stack->frames = memcpy(stack->loads + walk->load_count, walk->frames, frames_size);
    stack->unloadable = (struct module **)(stack->frames + walk->depth);

    struct point *points[MAX_SITE_DEPTH];
    for (size_t i = 0; i < walk->depth; i++) {
        points[i] = walk->frames[i].point;
        list_unloadable(stack, points[i]->module);
    }
    if (walk->depth)
        stack->site = site_of_points(points, walk->depth);
    if (walk->depth && points[0]->module && points[0]->module->role == MODULE_BINDING)
        stack->binding = points[0]->module;
    return stack;
}

static const struct stack *take(struct host_thread *thread, struct stack **slot)
{
    thread->successors[thread->latest_slot] = (uint16_t)(slot - thread->stacks);
    thread->latest_slot = (size_t)(slot - thread->stacks);
    return *slot;
}

COLD static const struct stack *remember(struct host_thread *thread, const struct caller *caller, uint64_t key)
{
    struct walk walk;
    walk_stack(thread, caller, &walk);
    struct stack *stack = stack_of_walk(&walk);
    if (!stack)
        return NULL;
    if (thread->stack_count == MAX_REMEMBERED)
        host_thread_forget_stacks(thread);
    stack->key = key;
    if (walk.repeatable)
        stack->caller = *caller;

    struct stack **slot = slot_for(thread, key);
    thread->stack_count += !*slot;
    free(*slot);
    *slot = stack;
    return take(thread, slot);
}

bool modules_are_loaded(const struct stack *stack)
{
    for (size_t i = 0; i < stack->unloadable_count; i++) {
        if (!unloadable_module_is_loaded(stack->unloadable[i]))
            return false;
    }
    return true;
}

/* Behind a helper function many stacks start alike. The word in which one differs from the first leads to its key. */
const struct stack *stack_search(struct host_thread *thread, const struct caller *caller)
{
    uint64_t key = first_key(caller);
    for (int turns = 0; turns < MAX_SITE_DEPTH; turns++) {
        struct stack **slot = slot_for(thread, key);
        const struct stack *stack = *slot;
        if (UNLIKELY(!stack || !starts_at(stack, caller) || !modules_are_loaded(stack)))
            break;
        const struct load *changed = first_changed_load(stack);
        if (!changed)
            return take(thread, slot);
        key = hash_word(key + word_at(changed->address));
    }
    return remember(thread, caller, key);
}
