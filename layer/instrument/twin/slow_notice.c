/* A thread that lives for one build, since the thread that builds is inside the driver. */
#include "instrument/twin/slow_notice.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { SLOW_SECONDS = 1 };

/* It is for the terminal alone, and so does not go through the logs. */
static void *await_build(void *argument)
{
    struct slow_notice *notice = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += SLOW_SECONDS;
    if (sem_timedwait(&notice->done, &deadline) != 0 && errno == ETIMEDOUT)
        dprintf(STDERR_FILENO, "focal: building the twin of kernel '%s'...\n", notice->kernel);
    return NULL;
}

void slow_notice_begin(struct slow_notice *notice, const char *kernel)
{
    *notice = (struct slow_notice){.kernel = kernel};
    if (!isatty(STDERR_FILENO))
        return;
    sem_init(&notice->done, 0, 0);
    sigset_t all, before; /* the program's signals must not go to this thread */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    notice->has_thread = pthread_create(&notice->thread, NULL, await_build, notice) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void slow_notice_end(struct slow_notice *notice)
{
    if (!notice->has_thread)
        return;
    sem_post(&notice->done);
    pthread_join(notice->thread, NULL);
    sem_destroy(&notice->done);
}
