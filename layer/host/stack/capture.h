/* site_capture() for the hottest callers, which have the thread's record at hand. */
#pragma once

#include "host/stack/python.h"
#include "host/stack/stack.h"

static HOT_INLINE const struct site *site_on_thread(struct host_thread *thread, const struct caller *caller)
{
    const struct stack *stack = stack_capture(thread, caller);
    if (UNLIKELY(!stack))
        return NULL;
    const struct site *script = UNLIKELY(stack->binding) ? python_site(thread, stack->binding) : NULL;
    return script ? script : stack->site;
}
