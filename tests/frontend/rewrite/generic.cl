/* OpenCL C 2.0: the generic address space and its atomics. With `bug` 1, each marked line goes one too far. */

#define NOTE(value) (*out++ = (value))

typedef struct {
    int *data;
} Span;

const global int squares[3] = {0, 1, 4};
global int never_written[2] = {5, 6};

int from_global(const int *values, int index)
{
    return values[index]; // out-of-bounds
}

int from_local(const int *values, int index)
{
    return values[index]; // out-of-bounds
}

int from_private(const int *values, int index)
{
    return vload2(index, values).y; // out-of-bounds
}

kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug)
{
    int own[4] = {1, 2, 3, 4}, expected[1] = {0};
    given[7] = 3;
    NOTE(from_global(few, 15 + bug));
    NOTE(from_local(given, 7 + bug));
    NOTE(from_private(own, 1 + bug));
    int *any = bug ? (int *)own : (int *)many;
    NOTE(any[4]); // out-of-bounds
    any = given;
    NOTE(((local int *)any)[7 + bug]); // out-of-bounds
    NOTE(to_local(any)[7 + bug]);      // out-of-bounds
    Span spans[] = {{few}, {own}};
    NOTE(spans[0].data[15 + bug]); // out-of-bounds
    NOTE(spans[1].data[3 + bug]);  // out-of-bounds
    NOTE(squares[2 + bug]);        // out-of-bounds
    NOTE(never_written[1 + bug]);  // out-of-bounds

    global atomic_int *counters = (global atomic_int *)few;
    atomic_store_explicit(counters + 15 + bug, 3, memory_order_relaxed, memory_scope_device); // out-of-bounds
    NOTE(atomic_fetch_add(&counters[15 + bug], 2));                                           // out-of-bounds
    NOTE(atomic_compare_exchange_strong(counters, expected + bug, 1));                        // out-of-bounds
}
