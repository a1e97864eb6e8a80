/* Starts the program, forwards signals to it, and ends as it did. */
#include "run/child.h"

#include "message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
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
static bool needs_forwarding(const struct signalfd_siginfo *signal, pid_t child)
{
    pid_t sender = (pid_t)signal->ssi_pid;
    if (signal->ssi_code == SI_KERNEL)
        return signal->ssi_signo == SIGALRM || (signal->ssi_signo == SIGHUP && getsid(0) == getpid());
    return signal->ssi_signo != SIGCHLD && sender != child && sender != getpid();
}

static void take_signals(struct child *child, int signals)
{
    for (struct signalfd_siginfo signal; read(signals, &signal, sizeof signal) == sizeof signal;) {
        int number = (int)signal.ssi_signo;
        child->was_interrupted |= number == SIGINT || number == SIGQUIT || number == SIGHUP;
        if (needs_forwarding(&signal, child->pid))
            kill(child->pid, number);
    }
}

static void wait_forwarding(struct child *child, int signals, struct exits *exits)
{
    while (waitpid(child->pid, &child->wait_status, WNOHANG) == 0) {
        struct pollfd sources[] = {{signals, POLLIN, 0}, {exits->socket, POLLIN, 0}};
        poll(sources, LENGTH(sources), -1);
        take_signals(child, signals);
        exits_update(exits);
    }
}

/* The signals stay blocked afterwards, so that a second Ctrl-C cannot cost the summary. */
void child_run(struct child *child, struct exits *exits)
{
    sigset_t watched = watched_signals(), inherited_mask;
    int failure[2], signals = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signals < 0 || pipe2(failure, O_CLOEXEC) != 0) {
        child->start_error = errno;
        return;
    }
    sigprocmask(SIG_BLOCK, &watched, &inherited_mask);
    void (*inherited_action)(int) = signal(SIGCHLD, SIG_DFL);

    child->pid = fork();
    child->start_error = child->pid < 0 ? errno : 0;
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be forwarded */
        signal(SIGCHLD, inherited_action);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execvp(child->words[0], child->words);
        _exit(write(failure[1], &errno, sizeof errno) > 0 ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
    }
    close(failure[1]);
    if (child->pid > 0) {
        if (read(failure[0], &child->start_error, sizeof child->start_error) != sizeof child->start_error)
            child->start_error = 0;
        wait_forwarding(child, signals, exits);
    }
    close(failure[0]);
    close(signals);
}

int child_signal(const struct child *child)
{
    if (WIFSIGNALED(child->wait_status))
        return WTERMSIG(child->wait_status);
    int number = WEXITSTATUS(child->wait_status) - EXIT_SIGNAL_BASE;
    return number > 0 && number <= SIGSYS ? number : 0;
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
