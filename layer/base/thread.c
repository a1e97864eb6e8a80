#include "base/thread.h"

#include <stdatomic.h>
#include <time.h>

unsigned thread_number(void)
{
    static atomic_uint count;
    static _Thread_local unsigned number;
    if (!number)
        number = ++count;
    return number;
}

uint64_t monotonic_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
