/* Notes which heap block or stack frame holds an address, and later whether that is still there. */
#include "host/heap/lifetime.h"

#include "host/heap/heap.h"
#include "host/stack/peek.h"
#include "host/stack/stack.h"

struct lifetime lifetime_of(const struct caller *caller, const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    struct host_thread *thread = host_thread();
    if (thread && is_on_thread_stack(thread, address)) {
        const struct stack *stack = stack_capture(thread, caller);
        const struct frame *frame = stack ? frame_holding(stack, address) : NULL;
        if (!frame)
            return (struct lifetime){0};
        return (struct lifetime){.thread = thread->id,
                                 .frame = frame->cfa,
                                 .return_address = HAS_FRAME_RULES ? word_at(frame->cfa - sizeof(uintptr_t)) : 0};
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
        return lifetime->serial ? LIFETIME_FREED : LIFETIME_ALIVE_OR_UNKNOWN;
    if (block.freed)
        *freed_at = heap_block_freed_at(&block);
    return block.freed ? LIFETIME_FREED : LIFETIME_ALIVE_OR_UNKNOWN;
}

/* A frame is gone when the stack is now shorter, or another call has taken its place. */
static enum lifetime_state state_of_frame(const struct lifetime *lifetime, const struct caller *caller)
{
    const struct host_thread *thread = host_thread();
    if (!caller || !thread || thread->id != lifetime->thread || !is_on_thread_stack(thread, caller->frame))
        return LIFETIME_ALIVE_OR_UNKNOWN;
    bool gone = lifetime->frame <= caller->stack ||
                (lifetime->return_address && word_at(lifetime->frame - sizeof(uintptr_t)) != lifetime->return_address);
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
