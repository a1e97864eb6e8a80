#include "run/child.h"

#include "message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SIGNAL_BASE = 128 };

char *child_find_program(const char *name)
{
    if (strchr(name, '/'))
        return realpath(name, NULL);
    const char *path = getenv("PATH");
    char *folders = format_string("%s", path ? path : "/bin:/usr/bin"), *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        char *candidate = format_string("%s/%s", *folder ? folder : ".", name);
        struct stat status;
        if (access(candidate, X_OK) == 0 && stat(candidate, &status) == 0 && S_ISREG(status.st_mode))
            found = realpath(candidate, NULL);
        free(candidate);
    }
    free(folders);
    return found;
}

/* All but those that stop a job, which reach the whole process group, and faults of the command itself. */
static sigset_t watched_signals(void)
{
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < LENGTH(left_alone); i++)
        sigdelset(&signals, left_alone[i]);
    return signals;
}

/* The terminal has sent Ctrl-C to the program as well, but a hang-up only to the leader of the session. */
static bool needs_forwarding(const siginfo_t *signal, pid_t child)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGALRM || (signal->si_signo == SIGHUP && getsid(0) == getpid());
    return signal->si_signo != SIGCHLD && signal->si_pid != child && signal->si_pid != getpid();
}

static int wait_forwarding(pid_t child, const sigset_t *watched)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(watched, &signal) > 0 && needs_forwarding(&signal, child))
            kill(child, signal.si_signo);
    }
    return status;
}

/* The signals stay blocked afterwards, so that a second Ctrl-C cannot cost the summary. */
int child_run(char **words, int *wait_status)
{
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return errno;
    sigset_t watched = watched_signals(), inherited_mask;
    sigprocmask(SIG_BLOCK, &watched, &inherited_mask);
    void (*inherited_action)(int) = signal(SIGCHLD, SIG_DFL);

    pid_t child = fork();
    int error = child < 0 ? errno : 0;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be forwarded */
        signal(SIGCHLD, inherited_action);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execvp(words[0], words);
        _exit(write(failure[1], &errno, sizeof errno) > 0 ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
    }
    close(failure[1]);
    if (child > 0) {
        if (read(failure[0], &error, sizeof error) != sizeof error)
            error = 0;
        *wait_status = wait_forwarding(child, &watched);
    }
    close(failure[0]);
    return error;
}

int child_imitate(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    int number = WTERMSIG(wait_status);
    prctl(PR_SET_DUMPABLE, 0); /* the program's core dump is the one that matters */
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return EXIT_SIGNAL_BASE + number;
}
