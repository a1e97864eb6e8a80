/* Any child that calls exec() signals its parent when it ends. So the program is the child of a keeper, which never
 * calls it: a process that shares the application's memory, has no exit signal, and lives only to wait. A thread of the
 * layer's starts the keeper and is suspended meanwhile, which leaves its stack and its errno to the keeper. */
#include "source/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Sanitizers take clone() for a fork, and would upset the memory that is shared. glibc's other name for it escapes
 * them, and the code that runs in the new processes makes only bare system calls. */
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);
#define BARE __attribute__((no_sanitize("address", "thread", "undefined"), no_stack_protector))

enum { STACK_SIZE = 32 << 10, EXEC_FAILED = 127, SIGNAL_SET_SIZE = sizeof(uint64_t) };

BARE static int execute(void *argument)
{
    const struct hidden_process *process = argument;
    static const uint64_t no_signals;
    static const char *const environment[] = {NULL};
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_setpgid, 0, 0);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &no_signals, NULL, SIGNAL_SET_SIZE);
    syscall(SYS_execve, process->arguments[0], process->arguments, environment);
    return EXEC_FAILED;
}

BARE static bool leave_application(const struct hidden_process *process)
{
    static const uint64_t default_action[4];
    for (int signal = 1; signal < NSIG; signal++)
        syscall(SYS_rt_sigaction, signal, default_action, NULL, SIGNAL_SET_SIZE);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    if (syscall(SYS_getppid) != process->parent || syscall(SYS_dup3, process->input, STDIN_FILENO, 0) < 0 ||
        syscall(SYS_dup3, process->output, STDOUT_FILENO, 0) < 0)
        return false;
    return syscall(SYS_close_range, STDERR_FILENO, UINT_MAX, 0) == 0 &&
           syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY) == STDERR_FILENO;
}

/* Returns the outcome as its exit status: under Valgrind the memory is not shared. */
BARE static int keep(void *argument)
{
    static const uint64_t child_signal = UINT64_C(1) << (SIGCHLD - 1);
    const struct hidden_process *process = argument;
    alignas(max_align_t) char stack[STACK_SIZE / 2];
    int child = leave_application(process)
                    ? __clone(execute, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, argument)
                    : -1;
    if (child < 0)
        return PROCESS_NOT_STARTED;

    /* A child that was only stopped, and a keeper that was, wait on. */
    struct timespec limit = {.tv_sec = process->seconds};
    int status = 0;
    bool has_ended = false, is_late = false;
    while (!has_ended && !is_late) {
        is_late = syscall(SYS_rt_sigtimedwait, &child_signal, NULL, &limit, SIGNAL_SET_SIZE) < 0 && errno != EINTR;
        has_ended = syscall(SYS_wait4, child, &status, WNOHANG, NULL) == child;
    }
    if (!has_ended) {
        syscall(SYS_kill, -child, SIGKILL);
        syscall(SYS_wait4, child, &status, 0, NULL);
        return PROCESS_TIMED_OUT;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXEC_FAILED)
        return PROCESS_NOT_STARTED;
    return status ? PROCESS_FAILED : PROCESS_SUCCEEDED;
}

BARE static void *run_keeper(void *argument)
{
    struct hidden_process *process = argument;
    alignas(max_align_t) char stack[STACK_SIZE];
    int status, keeper = __clone(keep, stack + sizeof stack, CLONE_VM | CLONE_VFORK, process);
    if (keeper < 0)
        process->outcome = PROCESS_NOT_STARTED;
    else if (waitpid(keeper, &status, (int)__WALL) == keeper && WIFEXITED(status) &&
             WEXITSTATUS(status) <= PROCESS_TIMED_OUT)
        process->outcome = WEXITSTATUS(status);
    return NULL;
}

bool process_start(struct hidden_process *process)
{
    process->parent = getpid();
    process->outcome = PROCESS_FAILED;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&process->thread, NULL, run_keeper, process);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error;
}

enum process_outcome process_wait(struct hidden_process *process)
{
    pthread_join(process->thread, NULL);
    return process->outcome;
}
