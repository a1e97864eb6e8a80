/* Level full. Host memory that may change, or vanish, through no fault of the host. Only the latest entries are kept,
 * and a question that reaches further back is answered with yes. */
#pragma once

#include "base/box.h"
#include "objects/origin.h"
#include "order/clock.h"

enum outside_change {
    CHANGE_BY_TRANSFER, /* a command has it as its destination */
    CHANGE_BY_MAP,      /* a map command fills it */
    CHANGE_BY_UNMAP,    /* it goes back to the driver, which may free it */
    CHANGE_KINDS,
};

/* How many of each kind there had been at some time. */
struct change_mark {
    uint64_t counts[CHANGE_KINDS];
};

struct change {
    struct box box;       /* from address 0 */
    struct stamp stamp;   /* the command that makes it */
    struct origin origin; /* all zero unless its order can be judged at once */
    bool has_event;
    struct change_mark mark;
};

struct change_mark change_mark_now(void);

void expect_change(enum outside_change kind, struct change change);

/* A transfer into these bytes that nothing orders before `moment`. */
bool find_unordered_arrival(const struct box *box, const struct moment *moment, struct change *found);

/* Whether such a change to the memory has been expected since `mark`, or is still under way. */
bool may_have_changed(enum outside_change kind, struct box box, struct change_mark mark);
