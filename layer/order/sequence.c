#include "order/sequence.h"

#include "base/allocate.h"
#include "base/thread.h"
#include "history/transfer.h"

#include <string.h>

enum {
    MAX_ORPHANS = 256,    /* closed sequences whose last commands nobody has waited for */
    MAX_TRANSFERS = 1024, /* on one sequence */
};

LOCK_THAT_DELAYS_FORK(pool_lock)
static struct sequence *all, *spare, *first_orphan, *last_orphan;
static size_t orphan_count;
static atomic_uint unseen_user_events;
static _Thread_local unsigned own_ticks;

static struct sequence *pop_orphan(void)
{
    struct sequence *orphan = first_orphan;
    if (!orphan || (orphan_count < MAX_ORPHANS && !stamp_is_complete(sequence_last(orphan))))
        return NULL;
    first_orphan = orphan->next;
    orphan_count--;
    return orphan;
}

static struct sequence *take_sequence(void)
{
    struct sequence *sequence = spare;
    if (sequence) {
        spare = sequence->next;
        return sequence;
    }
    sequence = pop_orphan();
    if (sequence)
        return sequence;
    sequence = aligned_alloc(_Alignof(struct sequence), sizeof *sequence);
    if (sequence) {
        memset(sequence, 0, sizeof *sequence);
        sequence->next_of_all = all;
        all = sequence;
    }
    return sequence;
}

struct sequence *sequence_open(const struct site *created, const void *queue)
{
    lock_acquire(&pool_lock);
    struct sequence *sequence = take_sequence();
    lock_release(&pool_lock);
    if (!sequence) {
        note_memory_ran_out();
        return NULL;
    }
    stamp_forget(sequence_last(sequence));
    STORE(sequence->created, created);
    STORE(sequence->queue, queue);
    return sequence;
}

void sequence_close(struct sequence *sequence)
{
    lock_acquire(&pool_lock);
    if (stamp_is_complete(sequence_last(sequence))) {
        sequence->next = spare;
        spare = sequence;
    } else {
        sequence->next = NULL;
        *(first_orphan ? &last_orphan->next : &first_orphan) = sequence;
        last_orphan = sequence;
        orphan_count++;
    }
    lock_release(&pool_lock);
}

struct stamp sequence_issue(struct sequence *sequence)
{
    STORE(sequence->issued, LOAD(sequence->issued) + 1);
    STORE(sequence->thread, thread_number());
    own_ticks++;
    return sequence_last(sequence);
}

unsigned ticks_of_this_thread(void)
{
    return own_ticks;
}

static struct transfer *pop_transfer(struct sequence *sequence)
{
    struct transfer *transfer = sequence->first_transfer;
    sequence->first_transfer = transfer->next;
    sequence->transfer_count--;
    return transfer;
}

void stamp_complete(struct stamp stamp, const struct caller *caller, struct transfer **broken)
{
    if (stamp_is_complete(stamp))
        return;
    /* Transfers are examined under the lock: another thread that learns the same must not go on, and reuse their
     * memory, before that is over. */
    struct sequence *sequence = stamp.sequence;
    struct transfer *settled = NULL;
    lock_acquire(&sequence->lock);
    while (sequence->first_transfer && sequence->first_transfer->stamp.tick <= stamp.tick) {
        struct transfer *transfer = pop_transfer(sequence);
        struct transfer **list = broken && !transfer_examine(transfer, stamp, caller) ? broken : &settled;
        transfer->next = *list;
        *list = transfer;
    }
    if (stamp.tick > LOAD(sequence->completed)) {
        atomic_store_explicit(&sequence->completed, stamp.tick, memory_order_release);
        if (LOAD(sequence->is_unseen) && atomic_exchange(&sequence->is_unseen, false))
            unseen_user_events--;
    }
    lock_release(&sequence->lock);
    transfers_free(settled);
}

void stamp_forget(struct stamp stamp)
{
    if (!stamp_is_complete(stamp))
        stamp.sequence->forgotten = stamp.tick;
    stamp_complete(stamp, NULL, NULL);
}

void sequence_add_transfer(struct transfer *transfer)
{
    struct sequence *sequence = transfer->stamp.sequence;
    struct transfer *dropped = transfer;
    transfer->next = NULL;
    lock_acquire(&sequence->lock);
    /* Threads that share a queue may arrive out of turn. */
    bool in_turn = !sequence->first_transfer || sequence->last_transfer->stamp.tick <= transfer->stamp.tick;
    if (in_turn && !stamp_is_complete(transfer->stamp)) {
        *(sequence->first_transfer ? &sequence->last_transfer->next : &sequence->first_transfer) = transfer;
        sequence->last_transfer = transfer;
        dropped = ++sequence->transfer_count > MAX_TRANSFERS ? pop_transfer(sequence) : NULL;
    }
    lock_release(&sequence->lock);
    if (dropped) {
        dropped->next = NULL;
        transfers_free(dropped);
    }
}

struct transfer *sequences_take_transfers(void)
{
    struct transfer *taken = NULL;
    lock_acquire(&pool_lock);
    struct sequence *first = all;
    lock_release(&pool_lock);
    for (struct sequence *sequence = first; sequence; sequence = sequence->next_of_all) {
        lock_acquire(&sequence->lock);
        if (sequence->first_transfer) {
            sequence->last_transfer->next = taken;
            taken = sequence->first_transfer;
            sequence->first_transfer = NULL;
            sequence->transfer_count = 0;
        }
        lock_release(&sequence->lock);
    }
    return taken;
}

void user_event_mark_untracked(struct stamp user_event)
{
    lock_acquire(&user_event.sequence->lock);
    if (!stamp_is_complete(user_event) && !atomic_exchange(&user_event.sequence->is_unseen, true))
        unseen_user_events++;
    lock_release(&user_event.sequence->lock);
}

bool has_untracked_user_events(void)
{
    return LOAD(unseen_user_events) > 0;
}
