/* Numbers threads, and reads the clock. */
#include "base/thread.h"

#include <stdatomic.h>
#include <time.h>

_Thread_local unsigned own_thread_number;

unsigned thread_take_number(void)
{
    static atomic_uint count;
    return own_thread_number = ++count;
}

uint64_t monotonic_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
