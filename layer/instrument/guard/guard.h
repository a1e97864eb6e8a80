/* What level full and the poison option record about a root. */
#pragma once

#include "objects/context.h"
#include "order/sequence.h"

struct guard {
    atomic_uint holds;        /* the root's, and one for each check that is pending */
    size_t zone_size;         /* of the zone on each side; 0 if it has none */
    unsigned phase;           /* where its pattern starts */
    cl_mem_flags added_flags; /* that the driver was given, and the application must not see */
    struct context *context;  /* held */

    /* The application's bytes lie `front` bytes into the SVM block, the host block or the outer buffer. */
    size_t front;
    _Atomic(char *) svm_block;

    char *host_block; /* of a buffer that has it as its host pointer */

    struct lock loan; /* held while a check on the host reads the application's own memory */
    bool is_released; /* by the application; under that lock */

    cl_mem outer, inner; /* retained; the application's buffer is really the sub-buffer `inner` */
    size_t outer_size;
    cl_uint outer_references; /* when it had no other sub-buffer */
    bool shows_in_context;    /* the driver counts both as references to that */
    atomic_bool has_sub_buffers, is_placed;

    /* The commands that may change the root, under the lock. See instrument/guard/exclusive_use.h. */
    struct lock lock;
    struct stamp writers[8];
    unsigned writer_count, enqueuing;
    bool has_lost_track;
    atomic_uint disturbances;

    /* The zones still have their pattern if the last of those commands was a launch whose check repairs them. */
    atomic_uint changes, repaired_after;
    atomic_bool has_been_checked;
};

/* Its sub-buffers may be at work on several devices, so that the layer must not touch the outer buffer. */
static inline bool guard_is_divided(const struct guard *guard)
{
    return guard->has_sub_buffers && guard->context->device_count > 1;
}

/* SVM may have no zone before it. */
static inline size_t guard_front_zone(const struct guard *guard)
{
    return guard->front ? guard->zone_size : 0;
}

/* With one hold. NULL when memory has run out. */
struct guard *guard_create(struct context *context);

struct guard *guard_hold(struct guard *guard);

/* The last hold frees the SVM block or the host block. */
void guard_drop(struct guard *guard);

/* Drops the root's hold, and the references to its buffers. */
void guard_dispose(struct guard *guard);
