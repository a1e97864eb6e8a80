/* The variables of a function as they lie at one of its calls. Read once; from then on it needs no lock. */
#pragma once

#include "host/dwarf/place.h"
#include "host/variables/variable.h"

struct slot {
    struct variable variable;
    struct place place;
    size_t size;
    bool certain;        /* the variable is there at this call, and not merely at some time */
    bool may_be_shifted; /* by arguments that were pushed */
    /* A variable-length array has its address at `place`, and one element's size in `size`. */
    size_t bound_count;
    struct place last_indices[3];
};

/* A pointer in a variable that the calling statement uses. */
struct pointer_variable {
    struct place place;
    const struct host_type *pointee; /* NULL unless it points at numbers */
    bool is_parameter;
    struct variable referent; /* has a type only if the variable is itself the pointer */
};

enum { MAX_POINTERS = 16 };

struct frame_layout {
    bool described; /* by debug information */
    struct variable bound_argument;
    size_t slot_count, slot_capacity, pointer_count;
    struct slot *slots;
    struct pointer_variable pointers[MAX_POINTERS];
};

COLD const struct frame_layout *read_layout(struct point *point);

/* Never NULL. */
static inline const struct frame_layout *layout_at(struct point *point)
{
    const struct frame_layout *layout = atomic_load_explicit(&point->layout, memory_order_acquire);
    return layout ? layout : read_layout(point);
}

/* For libdw tasks only. */
struct variable read_variable(struct binary *binary, struct unit *unit, Dwarf_Die *die);
void read_pointers(struct function *function, struct frame_layout *layout);
