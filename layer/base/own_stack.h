/* Runs heavy work on a stack of the layer's own, since the program may call from a fiber or thread with little room. */
#pragma once

#include <stdbool.h>

/* Calls `task` on the calling thread, with at least 4 MB of stack. Any thread may do so at any time, and so may a task.
 * Keeps errno, and the thread cannot be cancelled meanwhile. Takes about a microsecond.
 *
 * False if there was no memory for a stack, and the task has not run.
 *
 * Unwinders stop at the switch. So capture the call site first, and raise a signal for a debugger afterwards. */
bool run_on_own_stack(void (*task)(void *), void *argument);
