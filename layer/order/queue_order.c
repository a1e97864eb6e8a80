/* Places each command of a queue on a sequence, and works out what it comes after. */
#include "order/queue_order.h"

#include "base/allocate.h"
#include "report/unchecked.h"

enum {
    MAX_CHAINS = 1024, /* of an out-of-order queue; with this many unordered commands, the oldest is forgotten */
    CHAINS_TRIED = 32, /* before another is added; this keeps a wide graph cheap */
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
static struct sequence *choose_chain(struct order *order, const struct clock *after)
{
    for (size_t i = 0; i < order->chain_count && i < CHAINS_TRIED; i++) {
        size_t index = (order->next_chain + i) % order->chain_count;
        struct stamp last = sequence_last(order->chains[index]);
        if (stamp_is_synchronised(last) || clock_has(after, last)) {
            order->next_chain = index + 1;
            return last.sequence;
        }
    }
    if (order->chain_count < MAX_CHAINS) {
        order->next_chain = 0;
        return add_chain(order);
    }
    struct sequence *oldest = order->chains[order->next_chain % MAX_CHAINS];
    order->next_chain = order->next_chain % MAX_CHAINS + 1;
    if (!stamp_is_complete(sequence_last(oldest)))
        REPORT_UNCHECKED_ONCE("races with a queue's oldest commands",
                              "it had more than 1,024 unordered commands in flight");
    stamp_forget(sequence_last(oldest));
    return oldest;
}

static struct clock *all_commands(struct order *order)
{
    clock_prune(&order->inherited);
    struct clock *clock = clock_hold(order->inherited);
    for (size_t i = 0; i < order->chain_count; i++)
        clock_add_stamp(&clock, sequence_last(order->chains[i]));
    return clock;
}

static struct moment issue_in_order(struct order *order, struct clock *waits)
{
    if (waits) {
        clock_add_clock(&order->before_new, waits);
        clock_drop(waits);
    }
    struct sequence *chain = order->chain_count ? order->chains[0] : add_chain(order);
    return (struct moment){chain ? sequence_issue(chain) : (struct stamp){0}, clock_hold(order->before_new)};
}

struct moment order_issue(struct order *order, enum command_role role, bool has_wait_list, struct clock *waits)
{
    if (order->before_new)
        clock_prune(&order->before_new);
    if (order->in_order)
        return issue_in_order(order, waits);

    clock_add_clock(&order->inherited, waits);
    struct moment moment = {.after = role != ROLE_WORK && !has_wait_list ? all_commands(order) : waits};
    clock_add_clock(&moment.after, order->before_new);
    struct sequence *chain = choose_chain(order, moment.after);
    if (chain)
        moment.stamp = sequence_issue(chain);
    if (chain && role == ROLE_BARRIER) {
        clock_drop(order->before_new);
        order->before_new = clock_hold(moment.after);
        clock_add_stamp(&order->before_new, moment.stamp);
    }
    return moment;
}

struct moment order_so_far(struct order *order)
{
    if (!order->chain_count)
        return (struct moment){0};
    if (order->in_order)
        return (struct moment){sequence_last(order->chains[0]), clock_hold(order->before_new)};
    return (struct moment){.after = all_commands(order)};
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
    clock_drop(order->before_new);
    clock_drop(order->inherited);
    order->chains = NULL;
    order->chain_count = order->chain_capacity = 0;
    order->before_new = order->inherited = NULL;
}
