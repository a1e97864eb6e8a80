/* The order that one queue gives its commands. The caller holds the queue's order_lock. */
#pragma once

#include "order/clock.h"

enum command_role {
    ROLE_WORK,
    ROLE_MARKER,  /* with no wait list, waits for all before it */
    ROLE_BARRIER, /* the same, and holds back all after it */
};

struct order {
    bool in_order;
    const struct site *created;
    struct sequence **chains; /* one, if in order */
    size_t chain_count, chain_capacity, next_chain;
    struct clock *before_new; /* what every new command comes after */
    struct clock *inherited;  /* what any command so far came after */
};

/* Places a new command after `waits`, whose hold it takes. */
struct moment order_issue(struct order *order, enum command_role role, bool has_wait_list, struct clock *waits);

/* What clFinish waits for. */
struct moment order_so_far(struct order *order);

void order_flush(struct order *order);
void order_close(struct order *order);
