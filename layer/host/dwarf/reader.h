/* libdw is not thread-safe and takes some hundred kilobytes of stack, so all use of it goes through one door. */
#pragma once

/* Runs `task` under the readers' lock, on a stack that is large enough, and keeps errno. Does not run it if memory is
 * short. A task must not call the dynamic linker, which may be waiting for it in a constructor. */
void run_reader(void (*task)(void *), void *argument);

/* For dwarf_new_oom_handler(), whose default ends the process. Abandons the task, and no other is run. */
__attribute__((noreturn)) void reader_ran_out(void);
