/* The variables of a function as they lie at one of its calls. Read once; from then on it needs no lock. */
#pragma once

#include "host/variables/slots.h"

/* A pointer in a variable that the calling statement uses. */
struct pointer_variable {
    struct place place;
    const struct host_type *pointee; /* NULL unless it points at numbers */
    bool is_parameter;
    struct variable referent; /* what it points at; has a type only if the variable is itself the pointer */
};

enum { MAX_POINTERS = 16 };

/* A function, a block or an inlined function that holds the call. */
struct open_scope {
    const void *entry;    /* as in a slot */
    struct location line; /* that its function has reached */
};

struct frame_layout {
    bool described; /* by debug information */
    struct variable bound_argument;
    const struct slot_table *slots; /* NULL if the variables are not known */
    const struct pointer_variable *pointers;
    size_t pointer_count;
    _Atomic(struct slot_use *) slot_uses; /* the answers of slot_is_in_use() that needed the source */
    size_t scope_count;
    struct open_scope scopes[]; /* from the outside in */
};

COLD struct frame_layout *read_layout(struct point *point);

/* Never NULL. */
static inline struct frame_layout *layout_at(struct point *point)
{
    struct frame_layout *layout = atomic_load_explicit(&point->layout, memory_order_acquire);
    return layout ? layout : read_layout(point);
}

/* Whether the variable can have its slot at this call. */
bool slot_may_be_in_use(const struct frame_layout *layout, const struct slot *slot);

/* Whether it certainly has. */
bool slot_is_in_use(struct frame_layout *layout, const struct slot *slot);

/* For libdw tasks only. */
void read_pointers(struct function *function, struct frame_layout *layout);
