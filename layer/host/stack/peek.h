/* Reading addresses that came from the program, and may be bad. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies from an address that may be garbage. False if it is not readable. Costs a system call. */
bool peek(void *copy, const void *address, size_t size);

/* The same for a few words at once. Gives 0 for each that is not readable. */
enum { MAX_PEEKED_WORDS = 16 };
void peek_words(uintptr_t *values, const uintptr_t *addresses, size_t count);

/* Whether every byte of a range that may be garbage can be read. */
bool range_is_readable(uintptr_t start, size_t size);

/* Unwinders and debug information deal in numbers. */
static inline const void *as_pointer(uintptr_t address)
{
    return (const void *)address;
}

/* Reads an address that is known to be mapped, though a sanitizer may think it off limits. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static inline uintptr_t word_at(uintptr_t address)
{
    return *(const volatile uintptr_t *)as_pointer(address);
}
