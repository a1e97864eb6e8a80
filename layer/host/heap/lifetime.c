/* Notes which heap block or stack frame holds an address, and later whether that is still there. */
#include "host/heap/lifetime.h"

#include "host/heap/heap.h"
#include "host/stack/peek.h"
#include "host/stack/stack.h"

static uintptr_t outermost_frame_of(const struct stack *stack)
{
    size_t depth = stack->depth;
    while (depth && !stack->frames[depth - 1].cfa)
        depth--;
    return depth ? stack->frames[depth - 1].cfa : 0;
}

struct lifetime lifetime_of(const struct caller *caller, const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    struct host_thread *thread = host_thread();
    if (thread && is_on_thread_stack(thread, address)) {
        const struct stack *stack = stack_capture(thread, caller);
        const struct frame *frame = stack ? frame_holding(stack, address) : NULL;
        if (!frame || !is_on_thread_stack(thread, frame->cfa - 1))
            return (struct lifetime){0};
        return (struct lifetime){.thread = thread->id,
                                 .frame = frame->cfa,
                                 .return_address = HAS_FRAME_RULES ? word_at(frame->cfa - sizeof(uintptr_t)) : 0,
                                 .outermost_frame = outermost_frame_of(stack)};
    }
    struct heap_block block;
    if (!heap_find(address, true, &block) || block.freed)
        return (struct lifetime){0};
    return (struct lifetime){.block = block.start, .serial = block.serial};
}

/* The tracker forgets a block only after it was freed. The sanitizer may know of a newer one at the same address. */
static enum lifetime_state state_of_block(const struct lifetime *lifetime, const struct site **freed_at)
{
    struct heap_block block;
    if (!heap_find(lifetime->block, false, &block) || block.serial != lifetime->serial)
        return lifetime->serial && heap_records_are_exact() ? LIFETIME_FREED : LIFETIME_ALIVE_OR_UNKNOWN;
    if (block.freed)
        *freed_at = heap_block_freed_at(&block);
    return block.freed ? LIFETIME_FREED : LIFETIME_ALIVE_OR_UNKNOWN;
}

/* A fiber's stack may be a local array. Frames below that array are alive, though the fiber's stack pointer is above.
 */
static bool is_on_same_stack(struct host_thread *thread, const struct lifetime *lifetime, const struct caller *caller)
{
    const struct stack *stack = stack_capture(thread, caller);
    for (size_t i = 0; stack && i < stack->depth; i++) {
        if (stack->frames[i].cfa == lifetime->outermost_frame)
            return true;
    }
    return false;
}

/* A frame is gone when another call has taken its place, or its stack is now shorter. */
static enum lifetime_state state_of_frame(const struct lifetime *lifetime, const struct caller *caller)
{
    struct host_thread *thread = host_thread();
    if (!caller || !thread || thread->id != lifetime->thread || !is_on_thread_stack(thread, caller->frame))
        return LIFETIME_ALIVE_OR_UNKNOWN;
    bool gone =
        (lifetime->return_address && word_at(lifetime->frame - sizeof(uintptr_t)) != lifetime->return_address) ||
        lifetime->frame == caller->stack ||
        (lifetime->frame < caller->stack && is_on_same_stack(thread, lifetime, caller));
    return gone ? LIFETIME_OUT_OF_SCOPE : LIFETIME_ALIVE_OR_UNKNOWN;
}

enum lifetime_state lifetime_state_now(const struct lifetime *lifetime, const struct caller *caller,
                                       const struct site **freed_at)
{
    const struct site *site = NULL;
    enum lifetime_state state = lifetime->block ? state_of_block(lifetime, &site) : state_of_frame(lifetime, caller);
    if (freed_at)
        *freed_at = site;
    return state;
}
