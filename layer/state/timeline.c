#include "state/timeline.h"

#include "base/allocate.h"
#include "base/thread.h"
#include "state/transfer.h"

#include <string.h>

enum {
    MAX_ORPHANS = 256,    /* closed timelines whose last commands nobody has waited for */
    MAX_TRANSFERS = 1024, /* on one timeline */
};

LOCK_THAT_DELAYS_FORK(pool_lock)
static struct timeline *all, *spare, *first_orphan, *last_orphan;
static size_t orphan_count;
static atomic_uint unseen_gates;
static _Thread_local unsigned own_ticks;

static struct timeline *pop_orphan(void)
{
    struct timeline *orphan = first_orphan;
    if (!orphan || (orphan_count < MAX_ORPHANS && !stamp_is_complete(timeline_last(orphan))))
        return NULL;
    first_orphan = orphan->next;
    orphan_count--;
    return orphan;
}

static struct timeline *take_timeline(void)
{
    struct timeline *timeline = spare;
    if (timeline) {
        spare = timeline->next;
        return timeline;
    }
    timeline = pop_orphan();
    if (timeline)
        return timeline;
    timeline = aligned_alloc(_Alignof(struct timeline), sizeof *timeline);
    if (timeline) {
        memset(timeline, 0, sizeof *timeline);
        timeline->next_of_all = all;
        all = timeline;
    }
    return timeline;
}

struct timeline *timeline_open(const struct site *created, const void *queue)
{
    lock_acquire(&pool_lock);
    struct timeline *timeline = take_timeline();
    lock_release(&pool_lock);
    if (!timeline) {
        note_memory_ran_out();
        return NULL;
    }
    stamp_forget(timeline_last(timeline));
    STORE(timeline->created, created);
    STORE(timeline->queue, queue);
    return timeline;
}

void timeline_close(struct timeline *timeline)
{
    lock_acquire(&pool_lock);
    if (stamp_is_complete(timeline_last(timeline))) {
        timeline->next = spare;
        spare = timeline;
    } else {
        timeline->next = NULL;
        *(first_orphan ? &last_orphan->next : &first_orphan) = timeline;
        last_orphan = timeline;
        orphan_count++;
    }
    lock_release(&pool_lock);
}

struct stamp timeline_issue(struct timeline *timeline)
{
    STORE(timeline->issued, LOAD(timeline->issued) + 1);
    STORE(timeline->thread, thread_number());
    own_ticks++;
    return timeline_last(timeline);
}

unsigned ticks_of_this_thread(void)
{
    return own_ticks;
}

static struct transfer *pop_transfer(struct timeline *timeline)
{
    struct transfer *transfer = timeline->first_transfer;
    timeline->first_transfer = transfer->next;
    timeline->transfer_count--;
    return transfer;
}

void stamp_complete(struct stamp stamp, const struct caller *caller, struct transfer **broken)
{
    if (stamp_is_complete(stamp))
        return;
    /* Transfers are examined under the lock: another thread that learns the same must not go on, and reuse their
     * memory, before that is over. */
    struct timeline *timeline = stamp.timeline;
    struct transfer *settled = NULL;
    lock_acquire(&timeline->lock);
    while (timeline->first_transfer && timeline->first_transfer->stamp.tick <= stamp.tick) {
        struct transfer *transfer = pop_transfer(timeline);
        struct transfer **list = broken && !transfer_examine(transfer, stamp, caller) ? broken : &settled;
        transfer->next = *list;
        *list = transfer;
    }
    if (stamp.tick > LOAD(timeline->completed)) {
        atomic_store_explicit(&timeline->completed, stamp.tick, memory_order_release);
        if (LOAD(timeline->is_unseen) && atomic_exchange(&timeline->is_unseen, false))
            unseen_gates--;
    }
    lock_release(&timeline->lock);
    transfers_free(settled);
}

void stamp_forget(struct stamp stamp)
{
    if (!stamp_is_complete(stamp))
        stamp.timeline->forgotten = stamp.tick;
    stamp_complete(stamp, NULL, NULL);
}

void timeline_add_transfer(struct transfer *transfer)
{
    struct timeline *timeline = transfer->stamp.timeline;
    struct transfer *dropped = transfer;
    transfer->next = NULL;
    lock_acquire(&timeline->lock);
    /* Threads that share a queue may arrive out of turn. */
    bool in_turn = !timeline->first_transfer || timeline->last_transfer->stamp.tick <= transfer->stamp.tick;
    if (in_turn && !stamp_is_complete(transfer->stamp)) {
        *(timeline->first_transfer ? &timeline->last_transfer->next : &timeline->first_transfer) = transfer;
        timeline->last_transfer = transfer;
        dropped = ++timeline->transfer_count > MAX_TRANSFERS ? pop_transfer(timeline) : NULL;
    }
    lock_release(&timeline->lock);
    if (dropped) {
        dropped->next = NULL;
        transfers_free(dropped);
    }
}

struct transfer *timelines_take_transfers(void)
{
    struct transfer *taken = NULL;
    lock_acquire(&pool_lock);
    struct timeline *first = all;
    lock_release(&pool_lock);
    for (struct timeline *timeline = first; timeline; timeline = timeline->next_of_all) {
        lock_acquire(&timeline->lock);
        if (timeline->first_transfer) {
            timeline->last_transfer->next = taken;
            taken = timeline->first_transfer;
            timeline->first_transfer = NULL;
            timeline->transfer_count = 0;
        }
        lock_release(&timeline->lock);
    }
    return taken;
}

void gate_mark_unseen(struct stamp gate)
{
    lock_acquire(&gate.timeline->lock);
    if (!stamp_is_complete(gate) && !atomic_exchange(&gate.timeline->is_unseen, true))
        unseen_gates++;
    lock_release(&gate.timeline->lock);
}

bool gates_are_unseen(void)
{
    return LOAD(unseen_gates) > 0;
}
