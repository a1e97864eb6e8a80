/* Arithmetic on sizes that cannot wrap: a result that does not fit is SIZE_MAX, which exceeds every limit. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t size_add(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t size_multiply(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* One that does not fit becomes the greatest multiple of `unit`. */
static inline size_t size_round_up(size_t size, size_t unit)
{
    return size_add(size, unit - 1) / unit * unit;
}

static inline size_t size_product(const size_t *sizes, size_t count)
{
    size_t product = 1;
    for (size_t i = 0; i < count; i++)
        product = size_multiply(product, sizes[i]);
    return product;
}

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t magnitude(int64_t number)
{
    return number < 0 ? 0 - (size_t)number : (size_t)number;
}
