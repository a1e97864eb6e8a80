/* A call that is blocked, as the search for endless waits sees it. */
#pragma once

#include "objects/origin.h"
#include "order/clock.h"

/* On the stack of the thread that waits. */
struct watch {
    struct watch *next;
    struct origin origin;
    const struct moment *moment; /* NULL if it is not being watched */
    uint64_t since;
};
