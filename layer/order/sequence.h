/* A sequence is a run of commands, each ordered after the one before: an in-order queue, one chain of an out-of-order
 * queue, or a user event. Its counters are the clock that all host threads share.
 *
 * Sequences are never freed. One is reused once it is complete, and its ticks go on rising, so an old stamp stays
 * complete and needs no reference count. Forgetting a command is calling it complete: that hides races but makes none.
 */
#pragma once

#include "base/lock.h"
#include "base/relaxed.h"
#include "host/stack/site.h"

struct transfer;

struct sequence {
    _Alignas(64) _Atomic uint64_t issued, flushed, completed; /* the last as far as the host knows */
    _Atomic uint64_t forgotten;                               /* the last that was only called complete */
    _Atomic(const struct site *) created;                     /* the queue or the user event */
    _Atomic(const void *) queue;                              /* only to compare; NULL for a user event */
    atomic_uint thread;                                       /* that issued the last tick */
    atomic_bool is_unseen;                                    /* a user event that some clock had no room for */

    struct lock lock;
    struct transfer *first_transfer, *last_transfer;
    size_t transfer_count;

    struct sequence *next, *next_of_all;
};

/* One command. All zero counts as complete. */
struct stamp {
    struct sequence *sequence;
    uint64_t tick;
};

static inline bool stamp_is_complete(struct stamp stamp)
{
    return !stamp.sequence || stamp.tick <= atomic_load_explicit(&stamp.sequence->completed, memory_order_acquire);
}

/* For a check that a forgotten command would lead to a false finding. */
static inline bool stamp_has_really_ended(struct stamp stamp)
{
    return !stamp.sequence || (stamp_is_complete(stamp) && stamp.sequence->completed > stamp.sequence->forgotten);
}

static inline bool sequence_is_user_event(const struct sequence *sequence)
{
    return !LOAD(sequence->queue);
}

static inline bool stamp_is_unset_user_event(struct stamp stamp)
{
    return !stamp_is_complete(stamp) && sequence_is_user_event(stamp.sequence);
}

static inline bool stamp_is_flushed(struct stamp stamp)
{
    return stamp_is_complete(stamp) || stamp.tick <= LOAD(stamp.sequence->flushed);
}

static inline struct stamp sequence_last(struct sequence *sequence)
{
    return (struct stamp){sequence, LOAD(sequence->issued)};
}

/* NULL when memory has run out. */
struct sequence *sequence_open(const struct site *created, const void *queue);
void sequence_close(struct sequence *sequence);

/* Only for the owner of the sequence, under its own lock. */
struct stamp sequence_issue(struct sequence *sequence);

/* How many the calling thread has issued, on any sequence. */
unsigned ticks_of_this_thread(void);

/* The host now knows. Adds the transfers whose host memory was not left alone to `broken`. */
void stamp_complete(struct stamp stamp, const struct caller *caller, struct transfer **broken);
void stamp_forget(struct stamp stamp);

/* Takes the transfer, which lasts until its stamp is complete. */
void sequence_add_transfer(struct transfer *transfer);

/* At exit: the transfers that the host never learned the end of. */
struct transfer *sequences_take_transfers(void);

/* While a user event that some clock had no room for is closed, nothing is known about order. */
void user_event_mark_untracked(struct stamp user_event);
bool has_untracked_user_events(void);
