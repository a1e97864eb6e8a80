#pragma once

#include <stdint.h>

/* Never 0 and, unlike pthread_self(), not reused when a thread ends. */
unsigned thread_number(void);

uint64_t monotonic_milliseconds(void);
