/* The order of the layer's locks, which debug builds check. */
#pragma once

/* A thread that holds a lock may take only those further down. The locks that may be held during slow work come first,
 * so that nothing slow happens under a spin lock. */
enum lock_rank {
    LOCK_RANK_NONE,

    /* Sleeping locks. */
    LOCK_RANK_OUTERMOST,   /* taken with no other lock held */
    LOCK_RANK_QUEUE_ORDER, /* places a command, and may have to forget an old one */
    LOCK_RANK_SEQUENCE,    /* examines the host memory of a sequence's transfers */
    LOCK_RANK_MAPPINGS,    /* takes the checksum of a mapping */
    LOCK_RANK_MODULES,     /* lists the loaded libraries */
    LOCK_RANK_DWARF,       /* reads debug information */
    LOCK_RANK_OUTPUT,      /* writes to a log or to stderr */

    /* Spin locks. */
    LOCK_RANK_OUTER_SPIN, /* one under which a plain lock_acquire() may follow */
    LOCK_RANK_INNERMOST,  /* every plain lock_acquire() */
};

#ifdef FOCAL_CHECK_LOCK_ORDER
/* Aborts if the thread holds a lock of this rank or a later one. */
void lock_order_enter(const void *lock, enum lock_rank rank);
void lock_order_leave(const void *lock);
#else
#define lock_order_enter(lock, rank) ((void)(rank))
#define lock_order_leave(lock) ((void)0)
#endif
