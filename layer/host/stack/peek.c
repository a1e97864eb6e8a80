/* Reads memory through the kernel, which answers a bad address with an error instead of a signal. */
#include "host/stack/peek.h"

#include "base/sizes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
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

void peek_words(uintptr_t *values, const uintptr_t *addresses, size_t count)
{
    int saved_errno = errno;
    struct iovec to = {values, count * sizeof *values}, from[MAX_PEEKED_WORDS];
    for (size_t i = 0; i < count; i++)
        from[i] = (struct iovec){(void *)as_pointer(addresses[i]), sizeof *values};
    bool has_all = process_vm_readv(getpid(), &to, 1, from, count, 0) == (ssize_t)to.iov_len;
    for (size_t i = 0; !has_all && i < count; i++) {
        if (!peek(&values[i], from[i].iov_base, sizeof *values))
            values[i] = 0;
    }
    errno = saved_errno;
}

/* One call for the whole range. It fails before Linux 5.14, and on a device's mapped memory. */
static bool populate(uintptr_t first_page, size_t size)
{
#ifdef MADV_POPULATE_READ
    int saved_errno = errno;
    bool populated = madvise((void *)as_pointer(first_page), size, MADV_POPULATE_READ) == 0;
    errno = saved_errno;
    return populated;
#else
    (void)first_page, (void)size;
    return false;
#endif
}

bool range_is_readable(uintptr_t start, size_t size)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = start - start % page_size, end = size_add(start, size);
    char byte;
    if (!peek(&byte, as_pointer(end - 1), 1))
        return false;
    if (end - page <= page_size || populate(page, end - page))
        return true;
    while (page < end && peek(&byte, as_pointer(page), 1))
        page += page_size;
    return page >= end;
}
