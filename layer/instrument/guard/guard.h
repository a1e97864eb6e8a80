/* What the guard zones and poison=1 record about one allocation. It outlives the memory object while checks need it. */
#pragma once

#include "objects/attachment.h"
#include "objects/context.h"
#include "objects/memory.h"
#include "order/sequence.h"

struct guard {
    atomic_uint holds;        /* the memory object's, and one for each check that is pending */
    size_t zone_size;         /* of the zone on each side; 0 if it has none */
    bool is_small;            /* smaller than a zone, and counted as such */
    unsigned pattern_start;   /* the position in the pattern of the application's first byte */
    cl_mem_flags added_flags; /* that the driver was given, and the application must not see */
    struct context *context;  /* held */

    /* The application's bytes lie `front` bytes into the SVM block, the host block or the outer buffer. */
    size_t front;
    _Atomic(char *) svm_block;
    char *host_block; /* of a buffer that has it as its host pointer */

    cl_mem outer, inner; /* retained; the application's buffer is really the sub-buffer `inner` */
    size_t outer_size;
    cl_uint outer_references; /* when it had no other sub-buffer */
    bool shows_in_context;    /* the driver counts both as references to that */
    atomic_bool has_sub_buffers, is_placed;

    /* Held while a check on the host reads the application's own memory, which can take long. */
    struct sleeping_lock release_lock;
    bool is_released; /* by the application; under that lock */

    /* The commands that may change the memory, under the lock. See exclusive_use.h. */
    struct lock lock;
    struct stamp writers[8];
    unsigned writer_count, enqueuing;
    bool has_lost_track;
    atomic_uint conflicts;

    /* The zones still have their pattern if the last of those commands was a launch whose check repairs them. */
    atomic_uint changes, repaired_after;
    atomic_bool has_been_checked;
    atomic_bool has_pattern; /* some command has been enqueued that writes it */
};

struct attached_guard {
    struct attachment attachment;
    struct guard *guard;
};

extern const struct attachment_kind guard_attachment;

/* NULL if it has none, as views never do. */
static inline struct guard *guard_of(const struct memory *memory)
{
    const struct attached_guard *attached = attachment_find(&memory->object, &guard_attachment);
    return attached ? attached->guard : NULL;
}

/* The outer buffer, if the memory has one. */
static inline cl_mem real_buffer(const struct memory *memory, cl_mem handle)
{
    const struct guard *guard = guard_of(memory);
    return guard && guard->outer ? guard->outer : handle;
}

/* Its sub-buffers may be at work on several devices, so that the layer must not touch the outer buffer. */
static inline bool guard_spans_devices(const struct guard *guard)
{
    return guard->has_sub_buffers && guard->context->device_count > 1;
}

/* Some memory has no zone before it. */
static inline size_t guard_front_zone(const struct guard *guard)
{
    return guard->front ? guard->zone_size : 0;
}

/* The zone for a new allocation. Small ones get less while there are very many, or zones would outweigh the data. */
size_t guard_choose_zone(size_t size);
void guard_set_zone(struct guard *guard, size_t zone_size, size_t size);

/* With one hold. NULL when memory has run out. */
struct guard *guard_create(struct context *context);

/* Gives that hold to the memory object. */
void guard_attach(struct guard *guard, struct memory *memory);

struct guard *guard_hold(struct guard *guard);

/* The last hold frees the SVM block or the host block. */
void guard_drop(struct guard *guard);
