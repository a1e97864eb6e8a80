#include "quarantine.h"

#include "base/macros.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALL = 8192, MEDIUM = 128, LARGE = 8, HUGE = 4 };

static _Atomic(void *) slots[SMALL + MEDIUM + LARGE + HUGE];

/* Each holds at most 32 MB, since huge blocks keep their addresses but not their pages. */
static struct ring {
    size_t largest, first, count;
    atomic_size_t turn;
} rings[] = {
    {.largest = 4 << 10, .first = 0, .count = SMALL},
    {.largest = 256 << 10, .first = SMALL, .count = MEDIUM},
    {.largest = 4 << 20, .first = SMALL + MEDIUM, .count = LARGE},
    {.largest = 1 << 30, .first = SMALL + MEDIUM + LARGE, .count = HUGE},
};

static bool drop_pages(char *block, size_t size)
{
    int saved_errno = errno;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = page - (uintptr_t)block % page;
    bool dropped = madvise(block + skipped, (size - skipped) / page * page, MADV_DONTNEED) == 0;
    errno = saved_errno;
    return dropped;
}

void *quarantine_exchange(void *block, size_t size)
{
    struct ring *ring = rings, *huge = &rings[LENGTH(rings) - 1];
    if (size > huge->largest)
        return block;
    while (size > ring->largest)
        ring++;
    if (ring == huge && !drop_pages(block, size))
        return block;
    size_t turn = atomic_fetch_add_explicit(&ring->turn, 1, memory_order_relaxed);
    return atomic_exchange(&slots[ring->first + turn % ring->count], block);
}

bool quarantine_drain(void (*release)(void *))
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
