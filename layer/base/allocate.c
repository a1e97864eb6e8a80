/* Allocation that keeps errno, and remembers when memory has run out. */
#include "base/allocate.h"

#include "base/macros.h"
#include "base/sizes.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool ran_out;
static void (*first_failure_handler)(void);

void note_memory_ran_out(void)
{
    if (!atomic_exchange(&ran_out, true) && first_failure_handler)
        first_failure_handler();
}

static void *checked(void *memory, int saved_errno)
{
    if (!memory)
        note_memory_ran_out();
    errno = saved_errno;
    return memory;
}

void *allocate(size_t count, size_t size)
{
    int saved_errno = errno;
    return checked(calloc(size_max(count, 1), size_max(size, 1)), saved_errno);
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(1, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

void *allocate_lasting(size_t size)
{
    static _Atomic(void *) newest;
    max_align_t *block = allocate(1, sizeof *block + size);
    if (!block)
        return NULL;
    *(void **)block = atomic_exchange(&newest, block);
    return block + 1;
}

void *allocate_in_emergency(size_t size)
{
    static max_align_t store[(1 << 20) / sizeof(max_align_t)];
    static atomic_size_t used;
    size_t count = size / sizeof *store + 1, first = atomic_fetch_add(&used, count);
    return first + count <= LENGTH(store) ? &store[first] : NULL;
}

void *reserve(void *array, size_t *capacity, size_t count, size_t size)
{
    if (array && count <= *capacity)
        return array;
    int saved_errno = errno;
    size_t larger = size_max(size_max(count, 4), size_multiply(*capacity, 2));
    void *moved = checked(reallocarray(array, larger, size), saved_errno);
    if (moved)
        *capacity = larger;
    return moved;
}

bool memory_ran_out(void)
{
    return atomic_load_explicit(&ran_out, memory_order_relaxed);
}

void on_memory_running_out(void (*handler)(void))
{
    first_failure_handler = handler;
}
