/* What each level turns on. Code tests a feature, never a level. */
#pragma once

#include <stdbool.h>

/* Each level includes those before it. */
enum level { LEVEL_DEFAULT, LEVEL_FULL, LEVEL_KERNEL };

struct features {
    bool hidden_commands;        /* the layer enqueues commands of its own */
    bool guard_zones;            /* allocations are padded, and the padding is checked after launches */
    bool checksums;              /* of host memory that a transfer or a mapping uses */
    bool host_lifetimes;         /* such memory must live for as long as the driver uses it */
    bool heap_blocks;            /* `focal run` preloads the heap tracker */
    bool slow_debug_information; /* it is read even if unpacking it takes long */
    bool kernel_twins;           /* a copy of each kernel with checks in it runs in its place */
};

static inline struct features features_of_level(enum level level)
{
    bool is_full = level >= LEVEL_FULL;
    return (struct features){
        .hidden_commands = is_full,
        .guard_zones = is_full,
        .checksums = is_full,
        .host_lifetimes = is_full,
        .heap_blocks = is_full,
        .slow_debug_information = is_full,
        .kernel_twins = level >= LEVEL_KERNEL,
    };
}
