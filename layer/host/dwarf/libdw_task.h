/* All use of libdw happens in tasks, because it is not thread-safe and takes some hundred kilobytes of stack. */
#pragma once

/* Runs `task` under one global lock, on a stack of the layer's own, and keeps errno. Does not run it if memory is
 * short. A task must not call the dynamic linker, which may be waiting for it in a constructor. */
void run_libdw_task(void (*task)(void *), void *argument);

/* For dwarf_new_oom_handler(), whose default ends the process. Leaves the task at once, and no other is run. */
__attribute__((noreturn)) void abandon_libdw_task(void);
