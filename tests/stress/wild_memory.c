/* Sizes, and the host memory that random calls are given. */
#include "harness/scenario.h"
#include "wild.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 1 << 16, FENCED_COUNT = 16, HOST_SIZE = 1 << 29 };

static char *host, *fences;
static size_t fences_used, rarity;

static char *map_memory(size_t size, int protection)
{
    char *bytes = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT(bytes != MAP_FAILED);
    return bytes;
}

__attribute__((constructor)) static void set_up_memory(void)
{
    host = map_memory(HOST_SIZE, PROT_READ | PROT_WRITE);
    fences = map_memory((size_t)2 * FENCED_COUNT * PAGE, PROT_NONE);
    for (size_t i = 0; i < FENCED_COUNT; i++)
        EXPECT(mprotect(fences + 2 * i * PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
}

void wild_prepare(bool may_misbehave)
{
    fences_used = 0;
    rarity = may_misbehave ? ONE_OF(size_t, 3, 10, 30, 0, 0) : 0;
}

bool misbehaves(void)
{
    return rarity && one_in(rarity);
}

void *fenced(const void *bytes, size_t size)
{
    EXPECT(fences_used < FENCED_COUNT && size <= PAGE);
    char *copy = fences + (2 * fences_used++ + 1) * PAGE - size;
    return bytes ? memcpy(copy, bytes, size) : memset(copy, 0, size);
}

void *host_memory(void)
{
    return host + below(4) * 1024;
}

void *garbage(void)
{
    return ONE_OF(void *, host, fences + PAGE, fences + PAGE - 4, (void *)8, (void *)0xdeadbeef, MAP_FAILED);
}

size_t near(size_t usual)
{
    if (!misbehaves())
        return usual;
    return ONE_OF(size_t, 0, 1, usual - 1, usual + 1, 2 * usual, -usual, HOST_SIZE - PAGE, INT_MAX, UINT_MAX,
                  (size_t)UINT_MAX + 1, SIZE_MAX / 16 + 1, SIZE_MAX / 2, SIZE_MAX / 2 + 1, SIZE_MAX);
}

cl_uint any_count(void)
{
    return misbehaves() ? ONE_OF(cl_uint, 0, LIST_LENGTH + 1, INT_MAX, UINT_MAX)
                        : ONE_OF(cl_uint, 1, 1, 2, LIST_LENGTH);
}
