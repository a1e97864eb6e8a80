/* Checks, in debug builds, that each thread takes its locks in the order of their ranks. */
#include "base/lock_order.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef FOCAL_CHECK_LOCK_ORDER
static _Thread_local const void *held[LOCK_RANK_INNERMOST + 1];

void lock_order_enter(const void *lock, enum lock_rank rank)
{
    for (unsigned later = rank; later <= LOCK_RANK_INNERMOST; later++) {
        if (held[later]) {
            fprintf(stderr, "focal: a lock of rank %u is taken under one of rank %u; see lock_order.h\n", rank, later);
            abort();
        }
    }
    held[rank] = lock;
}

void lock_order_leave(const void *lock)
{
    for (unsigned rank = 0; rank <= LOCK_RANK_INNERMOST; rank++) {
        if (held[rank] == lock)
            held[rank] = NULL;
    }
}
#endif
