#include "order/queue_order.h"

#include "base/allocate.h"

enum {
    MAX_CHAINS = 1024, /* of an out-of-order queue; with this many unordered commands, the oldest is forgotten */
    MAX_FLOOR = 256,   /* other sequences that an in-order queue waits for; each of its events may hold a copy */
    MAX_INHERITED = 2 * MAX_CHAINS,
};

static struct sequence *add_chain(struct order *order)
{
    struct sequence **chains =
        reserve(order->chains, &order->chain_capacity, order->chain_count + 1, sizeof(struct sequence *));
    if (!chains)
        return NULL;
    order->chains = chains;
    struct sequence *chain = sequence_open(order->created, order);
    if (chain)
        chains[order->chain_count++] = chain;
    return chain;
}

/* A chain whose last command comes before the new one, so that extending it claims no order that is not there. */
static struct sequence *choose_chain(struct order *order, const struct clock *after, bool has_wait_list)
{
    bool is_full = order->chain_count == MAX_CHAINS;
    size_t candidates = is_full && !has_wait_list ? 0 : order->chain_count;
    for (size_t i = 0, index = order->next_chain; i < candidates; i++, index++) {
        index = index < order->chain_count ? index : 0;
        struct stamp last = sequence_last(order->chains[index]);
        if (stamp_is_complete(last) || clock_has(after, last)) {
            order->next_chain = index + 1;
            return last.sequence;
        }
    }
    if (!is_full) {
        order->next_chain = 0;
        return add_chain(order);
    }
    struct sequence *oldest = order->chains[order->next_chain % MAX_CHAINS];
    order->next_chain = order->next_chain % MAX_CHAINS + 1;
    stamp_forget(sequence_last(oldest));
    return oldest;
}

static struct clock *everything(struct order *order)
{
    clock_prune(&order->inherited);
    struct clock *clock = clock_hold(order->inherited);
    struct stamp *lasts = allocate(order->chain_count, sizeof *lasts);
    for (size_t i = 0; lasts && i < order->chain_count; i++)
        lasts[i] = sequence_last(order->chains[i]);
    if (lasts)
        clock_add_stamps(&clock, lasts, order->chain_count);
    free(lasts);
    return clock;
}

static struct moment issue_in_order(struct order *order, struct clock *waits)
{
    if (waits) {
        clock_add_clock(&order->floor, waits);
        clock_drop(waits);
        clock_limit(order->floor, MAX_FLOOR);
    }
    struct sequence *chain = order->chain_count ? order->chains[0] : add_chain(order);
    return (struct moment){chain ? sequence_issue(chain) : (struct stamp){0}, clock_hold(order->floor)};
}

struct moment order_issue(struct order *order, enum command_role role, bool has_wait_list, struct clock *waits)
{
    if (order->floor)
        clock_prune(&order->floor);
    if (order->in_order)
        return issue_in_order(order, waits);

    clock_add_clock(&order->inherited, waits);
    clock_limit(order->inherited, MAX_INHERITED);
    struct moment moment = {.after = role != ROLE_WORK && !has_wait_list ? everything(order) : waits};
    clock_add_clock(&moment.after, order->floor);
    struct sequence *chain = choose_chain(order, moment.after, has_wait_list);
    if (chain)
        moment.stamp = sequence_issue(chain);
    if (chain && role == ROLE_BARRIER) {
        clock_drop(order->floor);
        order->floor = clock_hold(moment.after);
        clock_add_stamps(&order->floor, &moment.stamp, 1);
    }
    return moment;
}

struct moment order_so_far(struct order *order)
{
    if (!order->chain_count)
        return (struct moment){0};
    if (order->in_order)
        return (struct moment){sequence_last(order->chains[0]), clock_hold(order->floor)};
    return (struct moment){.after = everything(order)};
}

void order_flush(struct order *order)
{
    for (size_t i = 0; i < order->chain_count; i++)
        STORE(order->chains[i]->flushed, LOAD(order->chains[i]->issued));
}

void order_close(struct order *order)
{
    for (size_t i = 0; i < order->chain_count; i++)
        sequence_close(order->chains[i]);
    free(order->chains);
    clock_drop(order->floor);
    clock_drop(order->inherited);
    *order = (struct order){0};
}
