/* Writes to a descriptor without raising signals, and tells open files apart. */
#include "report/output/descriptor.h"

#include "base/hash.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 10000 };

uint64_t descriptor_identity(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? hash_bytes(&status.st_ino, sizeof status.st_ino, status.st_dev) : 0;
}

static bool becomes_writable(int descriptor)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, PATIENCE_MILLISECONDS) != 0;
}

/* Returns an error number, or 0. */
static int write_all(int descriptor, const char *bytes, size_t length)
{
    while (length) {
        ssize_t written = write(descriptor, bytes, length);
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (written == 0) {
            return EIO;
        } else if (errno != EINTR && (errno != EAGAIN || !becomes_writable(descriptor))) {
            return errno;
        }
    }
    return 0;
}

/* Takes back the signal that a failed write has raised, unless one was waiting for the application already. */
static void discard_signal(int number, const sigset_t *pending_before)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    if (!sigismember(pending_before, number))
        sigtimedwait(&only, NULL, &(struct timespec){0});
}

bool descriptor_write(int descriptor, const char *bytes, size_t length)
{
    sigset_t fatal, mask, pending;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &mask);
    sigpending(&pending);
    int error = write_all(descriptor, bytes, length);
    if (error == EPIPE || error == EFBIG)
        discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    errno = error;
    return !error;
}
