/* Each thread's table of the stacks that it has walked. */
#include "host/stack/stack.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/sizes.h"

#include <string.h>

enum { SLOT_MASK = (1 << STACK_SLOT_BITS) - 1, MAX_REMEMBERED = 1 << (STACK_SLOT_BITS - 1), SMALLEST_PAGE = 4096 };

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

/* A thread's stack lasts as long as the thread. Of another stack, only the pages that this call is on are sure to. */
static bool stays_mapped(const struct host_thread *thread, const struct caller *caller, uintptr_t address)
{
    return is_on_thread_stack(thread, address) || address / SMALLEST_PAGE == caller->frame / SMALLEST_PAGE;
}

static struct stack *stack_of_walk(const struct host_thread *thread, const struct caller *caller,
                                   const struct walk *walk)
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
    while (stack->direct_load_count < stack->load_count &&
           stays_mapped(thread, caller, stack->loads[stack->direct_load_count].address))
        stack->direct_load_count++;
    stack->needs_slow_checks = stack->unloadable_count || stack->direct_load_count < stack->load_count;
    if (walk->repeatable)
        stack->caller = *caller;
    if (walk->depth)
        stack->site = site_of_points(points, walk->depth);
    if (walk->depth && points[0]->module && points[0]->module->role == MODULE_BINDING)
        stack->binding = points[0]->module;
    return stack;
}

static const struct stack *note_as_latest(struct host_thread *thread, struct stack **slot)
{
    thread->successors[thread->latest_slot] = (uint16_t)(slot - thread->stacks);
    thread->latest_slot = (size_t)(slot - thread->stacks);
    return *slot;
}

COLD static const struct stack *walk_and_remember(struct host_thread *thread, const struct caller *caller, uint64_t key)
{
    struct walk *walk = allocate(1, sizeof *walk); /* too large for the caller's stack */
    if (walk)
        walk_stack(thread, caller, walk);
    struct stack *stack = walk ? stack_of_walk(thread, caller, walk) : NULL;
    free(walk);
    if (!stack)
        return NULL;
    if (thread->stack_count == MAX_REMEMBERED)
        host_thread_forget_stacks(thread);
    stack->key = key;

    struct stack **slot = slot_for(thread, key);
    thread->stack_count += !*slot;
    free(*slot);
    *slot = stack;
    return note_as_latest(thread, slot);
}

static bool modules_are_loaded(const struct stack *stack)
{
    for (size_t i = 0; i < stack->unloadable_count; i++) {
        if (!unloadable_module_is_loaded(stack->unloadable[i]))
            return false;
    }
    return true;
}

/* Whether one of the loads that are not direct would now give another value, and which. */
static bool find_changed_indirect_load(const struct stack *stack, uintptr_t *value)
{
    for (size_t first = stack->direct_load_count; first < stack->load_count; first += MAX_PEEKED_WORDS) {
        const struct load *loads = &stack->loads[first];
        size_t count = size_min(stack->load_count - first, MAX_PEEKED_WORDS);
        uintptr_t addresses[MAX_PEEKED_WORDS], values[MAX_PEEKED_WORDS];
        for (size_t i = 0; i < count; i++)
            addresses[i] = loads[i].address;
        peek_words(values, addresses, count);
        for (size_t i = 0; i < count; i++) {
            *value = values[i];
            if (values[i] != loads[i].value)
                return true;
        }
    }
    return false;
}

bool passes_slow_checks(const struct stack *stack)
{
    return modules_are_loaded(stack) &&
           (stack->direct_load_count == stack->load_count || !find_changed_indirect_load(stack, &(uintptr_t){0}));
}

/* The calls of a helper function all have the same first key. The word in which a stack differs from the one found
 * there gives the next key to try. */
const struct stack *stack_search(struct host_thread *thread, const struct caller *caller)
{
    uint64_t key = first_key(caller);
    for (int turns = 0; turns < MAX_SITE_DEPTH; turns++) {
        struct stack **slot = slot_for(thread, key);
        const struct stack *stack = *slot;
        if (UNLIKELY(!stack || !starts_at(stack, caller) || !modules_are_loaded(stack)))
            break;
        const struct load *changed = first_changed_load(stack);
        uintptr_t value = changed ? word_at(changed->address) : 0;
        if (!changed && !find_changed_indirect_load(stack, &value))
            return note_as_latest(thread, slot);
        key = hash_word(key + value);
    }
    return walk_and_remember(thread, caller, key);
}
