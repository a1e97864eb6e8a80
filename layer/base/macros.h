/* Small macros that every part uses. */
#pragma once

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Takes the brackets off a list. */
#define EXPAND(...) __VA_ARGS__

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
/* Keeps rare work, such as writing a message, out of the code that runs on every call. */
#define COLD __attribute__((cold, noinline))
/* For the few functions whose call would cost more than their work. */
#define HOT_INLINE inline __attribute__((always_inline))
