/* The number of the calling thread, and the time. */
#pragma once

#include "base/macros.h"

#include <stdint.h>

extern _Thread_local unsigned own_thread_number; /* 0 until it is asked for */
COLD unsigned thread_take_number(void);

/* Never 0 and, unlike pthread_self(), not reused when a thread ends. */
static inline unsigned thread_number(void)
{
    return LIKELY(own_thread_number) ? own_thread_number : thread_take_number();
}

uint64_t monotonic_milliseconds(void);
