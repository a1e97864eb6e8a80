#include "host/peek.h"

#include "base/sizes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For sandboxes that forbid process_vm_readv, and for a device's mapped memory, which it cannot read. The raw call
 * keeps sanitizers from inspecting the address. */
static bool peek_through_pipe(char *copy, const char *address, size_t size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    bool readable = true;
    for (size_t done = 0; readable && done < size; done += PIPE_BUF) {
        size_t piece = size_min(size - done, PIPE_BUF);
        readable = syscall(SYS_write, ends[1], address + done, piece) == (long)piece &&
                   read(ends[0], copy + done, piece) == (ssize_t)piece;
    }
    close(ends[0]);
    close(ends[1]);
    return readable;
}

bool peek(void *copy, const void *address, size_t size)
{
    int saved_errno = errno;
    struct iovec to = {copy, size};
    struct iovec from = {(void *)address, size};
    ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    bool readable = copied == (ssize_t)size || peek_through_pipe(copy, address, size);
    errno = saved_errno;
    return readable;
}
