/* Holds freed blocks in a ring for each class of size. */
#include "quarantine.h"

#include "base/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TINY = 8192, SMALL = 128, MEDIUM = 8, LARGE = 2, HUGE = 4, TINY_WHEN_SHRUNK = 64 };

static _Atomic(void *) slots[TINY + SMALL + MEDIUM + LARGE + HUGE];

/* glibc reuses the pages of blocks of up to 32 MB, so dropping those would add a fault for each page. Larger blocks it
 * unmaps anyway, and they keep only their addresses here. */
static struct ring {
    size_t largest, first, count;
    bool drops_pages;
    atomic_size_t turn;
} rings[] = {
    {.largest = 4 << 10, .first = 0, .count = TINY},
    {.largest = 256 << 10, .first = TINY, .count = SMALL},
    {.largest = 4 << 20, .first = TINY + SMALL, .count = MEDIUM},
    {.largest = 32 << 20, .first = TINY + SMALL + MEDIUM, .count = LARGE},
    {.largest = 1 << 30, .first = TINY + SMALL + MEDIUM + LARGE, .count = HUGE, .drops_pages = true},
};

static void (*release)(void *);
static atomic_bool has_shrunk;

static bool drop_pages(char *block, size_t size)
{
    int saved_errno = errno;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = page - (uintptr_t)block % page;
    bool dropped = madvise(block + skipped, (size - skipped) / page * page, MADV_DONTNEED) == 0;
    errno = saved_errno;
    return dropped;
}

void quarantine_add(void *block, size_t size)
{
    struct ring *ring = rings, *end = rings + LENGTH(rings);
    while (ring < end && size > ring->largest)
        ring++;
    /* Another process, or a raw system call, may have set a limit. */
    if (size > rings[1].largest)
        quarantine_follow_limits();
    bool is_shrunk = has_shrunk;
    if (ring < end && (!is_shrunk || ring == rings) && (!ring->drops_pages || drop_pages(block, size))) {
        size_t turn = atomic_fetch_add_explicit(&ring->turn, 1, memory_order_relaxed);
        block = atomic_exchange(&slots[ring->first + turn % (is_shrunk ? TINY_WHEN_SHRUNK : ring->count)], block);
    }
    if (block)
        release(block);
    if (has_shrunk != is_shrunk) /* meanwhile, on another thread */
        quarantine_drain();
}

bool quarantine_drain(void)
{
    bool any = false;
    for (size_t i = 0; i < LENGTH(slots); i++) {
        void *block = slots[i] ? atomic_exchange(&slots[i], NULL) : NULL;
        if (block)
            release(block);
        any |= block != NULL;
    }
    return any;
}

void quarantine_shrink(void)
{
    if (!atomic_exchange(&has_shrunk, true))
        quarantine_drain();
}

bool quarantine_has_shrunk(void)
{
    return has_shrunk;
}

static bool is_limited(__rlimit_resource_t resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void quarantine_follow_limits(void)
{
    if (!has_shrunk && (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA)))
        quarantine_shrink();
}

/* In this mode the system counts addresses, whether they have pages or not. */
static bool forbids_overcommit(void)
{
    int saved_errno = errno, file = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    char mode = 0;
    bool forbids = file >= 0 && read(file, &mode, 1) == 1 && mode == '2';
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return forbids;
}

void quarantine_start(void (*release_block)(void *))
{
    release = release_block;
    if (forbids_overcommit())
        quarantine_shrink();
    quarantine_follow_limits();
}
