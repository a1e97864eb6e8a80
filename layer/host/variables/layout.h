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

/* A std::vector that the calling statement uses. */
struct vector_variable {
    struct variable variable; /* a member has its own name */
    struct place place;
    bool is_behind_pointer; /* `place` holds a pointer or a reference, which leads to it */
    size_t offset;          /* from there */
};

enum { MAX_POINTERS = 16, MAX_VECTORS = 8 };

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
    const struct vector_variable *vectors;
    size_t pointer_count, vector_count;
    bool is_in_standard_library;          /* where a vector may be in the middle of a change */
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

/* 0 if the base register is not known. */
uintptr_t address_of(const struct frame *frame, struct place place);

/* 0 if the word is not part of the frame, where wrong debug information could put it. */
uintptr_t value_at(const struct frame *frame, struct place place);

/* Whether the variable can have its slot at this call. */
bool slot_may_be_in_use(const struct frame_layout *layout, const struct slot *slot);

/* Whether it certainly has. */
bool slot_is_in_use(struct frame_layout *layout, const struct slot *slot);

/* For libdw tasks only. */
void read_pointers(struct function *function, struct frame_layout *layout);
