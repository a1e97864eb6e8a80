/* Hashes of bytes and of addresses. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* XXH3. Chain calls through `seed`. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

/* For addresses. The high bits are the good ones. */
static inline uint64_t hash_word(uint64_t word)
{
    return word * UINT64_C(0x9e3779b97f4a7c15);
}
