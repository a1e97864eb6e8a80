/* The stack slots of all of a function's variables. Read once for all of its calls; from then on it needs no lock. */
#pragma once

#include "base/range_index.h"
#include "host/dwarf/place.h"
#include "host/variables/variable.h"

struct slot {
    struct variable variable;
    struct place place;
    size_t size;
    const void *scope; /* the `addr` of its entry */
    size_t depth;      /* of that scope in the function */
    /* A variable-length array has its address at `place`, and one element's size in `size`. */
    size_t bound_count;
    struct place last_indices[3];
};

struct slot_table {
    struct slot_table *next;
    struct place stack_pointer; /* these two may differ between the calls of one function */
    bool optimised;
    struct slot *slots;
    size_t count, capacity;
    /* By slot_key() of the offset from each base. Variable-length arrays are all under BASE_NONE, with offset 0. */
    struct range_index by_base[BASE_MODULE];
};

static inline uint64_t slot_key(intptr_t offset)
{
    return (uint64_t)offset + (UINT64_C(1) << 63);
}

/* Arguments that were pushed for the call move the stack pointer, and debug information does not say so. */
static inline bool slot_may_be_shifted(const struct slot *slot)
{
    return HAS_FRAME_RULES && slot->place.base == BASE_SP;
}

/* For libdw tasks only. The table is NULL if memory has run out. */
const struct slot_table *read_slots(struct function *function);
struct variable read_variable(struct binary *binary, struct unit *unit, Dwarf_Die *die);
