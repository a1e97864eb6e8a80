/* The pool of sequences, and what happens when their commands complete. */
#include "order/sequence.h"

#include "base/allocate.h"
#include "base/thread.h"
#include "report/config/options.h"
#include "report/record/record.h"
#include "report/unchecked.h"

#include <string.h>

enum {
    MAX_CLOSED_PENDING = 256, /* closed sequences whose last commands nobody has waited for */
    MAX_WATCHERS = 1024,      /* on one sequence */
};

LOCK_THAT_DELAYS_FORK(pool_lock)
static struct sequence *all, *spare, *first_closed, *last_closed;
static size_t closed_count;
static _Thread_local unsigned own_ticks;

static struct sequence *pop_closed(void)
{
    struct sequence *closed = first_closed;
    if (!closed || (closed_count < MAX_CLOSED_PENDING && !stamp_is_complete(sequence_last(closed))))
        return NULL;
    first_closed = closed->next;
    closed_count--;
    return closed;
}

static struct sequence *take_sequence(void)
{
    struct sequence *sequence = spare;
    if (sequence) {
        spare = sequence->next;
        return sequence;
    }
    sequence = pop_closed();
    if (sequence)
        return sequence;
    sequence = aligned_alloc(_Alignof(struct sequence), sizeof *sequence);
    if (sequence) {
        memset(sequence, 0, sizeof *sequence);
        sequence->number = all ? all->number + 1 : 0;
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
    if (!stamp_is_complete(sequence_last(sequence)))
        REPORT_UNCHECKED_ONCE("races with the commands of released queues",
                              "nobody had waited for more than 256 of those");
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
        *(first_closed ? &last_closed->next : &first_closed) = sequence;
        last_closed = sequence;
        closed_count++;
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

static struct stamp_watcher *pop_watcher(struct sequence *sequence)
{
    struct stamp_watcher *watcher = sequence->first_watcher;
    sequence->first_watcher = watcher->next;
    sequence->watcher_count--;
    return watcher;
}

void stamp_watchers_destroy(struct stamp_watcher *list)
{
    for (struct stamp_watcher *next; list; list = next) {
        next = list->next;
        list->destroy(list);
    }
}

static void raise_to(_Atomic uint64_t *counter, uint64_t tick)
{
    if (tick > LOAD(*counter))
        atomic_store_explicit(counter, tick, memory_order_release);
}

/* Without a completion, forgets the command. */
static void advance(struct stamp stamp, struct completion *completion)
{
    /* Watchers are examined under the lock: another thread that learns the same must not go on, and reuse the memory
     * that they look at, before that is over. */
    struct sequence *sequence = stamp.sequence;
    struct stamp_watcher *done = NULL;
    sleeping_lock_acquire(&sequence->lock, LOCK_RANK_SEQUENCE);
    while (sequence->first_watcher && sequence->first_watcher->stamp.tick <= stamp.tick) {
        struct stamp_watcher *watcher = pop_watcher(sequence);
        bool is_faulty = completion && !watcher->examine(watcher, stamp, completion->caller);
        struct stamp_watcher **list = is_faulty ? &completion->faulty : &done;
        watcher->next = *list;
        *list = watcher;
    }
    if (!completion && !stamp_is_complete(stamp))
        sequence->forgotten = stamp.tick;
    if (completion && completion->is_polled)
        raise_to(&sequence->polled, stamp.tick);
    raise_to(&sequence->completed, stamp.tick);
    record_completion(sequence->number, LOAD(sequence->completed));
    if (!completion || !completion->is_polled)
        raise_to(&sequence->synchronised, stamp.tick);
    sleeping_lock_release(&sequence->lock);
    stamp_watchers_destroy(done);
}

void stamp_complete(struct stamp stamp, struct completion *completion)
{
    if (!(completion->is_polled ? stamp_is_complete(stamp) : stamp_is_synchronised(stamp)))
        advance(stamp, completion);
}

void stamp_forget(struct stamp stamp)
{
    if (!stamp_is_synchronised(stamp))
        advance(stamp, NULL);
}

void stamp_watch(struct stamp_watcher *watcher)
{
    struct sequence *sequence = watcher->stamp.sequence;
    struct stamp_watcher *dropped = watcher;
    watcher->next = NULL;
    sleeping_lock_acquire(&sequence->lock, LOCK_RANK_SEQUENCE);
    /* Threads that share a queue may arrive out of turn. */
    bool in_turn = !sequence->first_watcher || sequence->last_watcher->stamp.tick <= watcher->stamp.tick;
    if (in_turn && !stamp_is_complete(watcher->stamp)) {
        *(sequence->first_watcher ? &sequence->last_watcher->next : &sequence->first_watcher) = watcher;
        sequence->last_watcher = watcher;
        dropped = ++sequence->watcher_count > MAX_WATCHERS ? pop_watcher(sequence) : NULL;
    }
    sleeping_lock_release(&sequence->lock);
    if (dropped && dropped != watcher && options.features.checksums)
        REPORT_UNCHECKED_ONCE("the host memory of a queue's oldest transfers", "it had more than 1,024 in flight");
    if (dropped)
        dropped->destroy(dropped);
}

struct stamp_watcher *stamp_watchers_take_all(void)
{
    struct stamp_watcher *taken = NULL;
    lock_acquire(&pool_lock);
    struct sequence *first = all;
    lock_release(&pool_lock);
    for (struct sequence *sequence = first; sequence; sequence = sequence->next_of_all) {
        sleeping_lock_acquire(&sequence->lock, LOCK_RANK_SEQUENCE);
        if (sequence->first_watcher) {
            sequence->last_watcher->next = taken;
            taken = sequence->first_watcher;
            sequence->first_watcher = NULL;
            sequence->watcher_count = 0;
        }
        sleeping_lock_release(&sequence->lock);
    }
    return taken;
}
