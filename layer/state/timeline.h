/* A timeline is a run of commands, each ordered after the one before: an in-order queue, one chain of an out-of-order
 * queue, or a user event (a "gate"). Its counters are the clock that all host threads share.
 *
 * Timelines are never freed. One is reused once it is complete, and its ticks go on rising, so an old stamp stays
 * complete and needs no reference count. Forgetting a command is calling it complete: that hides races but makes none.
 */
#pragma once

#include "base/lock.h"
#include "base/relaxed.h"
#include "host/site.h"

struct transfer;

struct timeline {
    _Alignas(64) _Atomic uint64_t issued, flushed, completed; /* the last as far as the host knows */
    _Atomic uint64_t forgotten;                               /* the last that was only called complete */
    _Atomic(const struct site *) created;                     /* the queue or the user event */
    _Atomic(const void *) queue;                              /* only to compare; NULL for a gate */
    atomic_uint thread;                                       /* that issued the last tick */
    atomic_bool is_unseen;                                    /* a gate that some clock had no room for */

    struct lock lock;
    struct transfer *first_transfer, *last_transfer;
    size_t transfer_count;

    struct timeline *next, *next_of_all;
};

/* One command. All zero counts as complete. */
struct stamp {
    struct timeline *timeline;
    uint64_t tick;
};

static inline bool stamp_is_complete(struct stamp stamp)
{
    return !stamp.timeline || stamp.tick <= atomic_load_explicit(&stamp.timeline->completed, memory_order_acquire);
}

/* For a check that a forgotten command would lead to a false finding. */
static inline bool stamp_has_really_ended(struct stamp stamp)
{
    return !stamp.timeline || (stamp_is_complete(stamp) && stamp.timeline->completed > stamp.timeline->forgotten);
}

static inline bool timeline_is_gate(const struct timeline *timeline)
{
    return !LOAD(timeline->queue);
}

static inline bool stamp_is_closed_gate(struct stamp stamp)
{
    return !stamp_is_complete(stamp) && timeline_is_gate(stamp.timeline);
}

static inline bool stamp_is_flushed(struct stamp stamp)
{
    return stamp_is_complete(stamp) || stamp.tick <= LOAD(stamp.timeline->flushed);
}

static inline struct stamp timeline_last(struct timeline *timeline)
{
    return (struct stamp){timeline, LOAD(timeline->issued)};
}

/* NULL when memory has run out. */
struct timeline *timeline_open(const struct site *created, const void *queue);
void timeline_close(struct timeline *timeline);

/* Only for the owner of the timeline, under its own lock. */
struct stamp timeline_issue(struct timeline *timeline);

/* How many the calling thread has issued, on any timeline. */
unsigned ticks_of_this_thread(void);

/* The host now knows. Adds the transfers whose host memory was not left alone to `broken`. */
void stamp_complete(struct stamp stamp, const struct caller *caller, struct transfer **broken);
void stamp_forget(struct stamp stamp);

/* Takes the transfer, which lasts until its stamp is complete. */
void timeline_add_transfer(struct transfer *transfer);

/* At exit: the transfers that the host never learned the end of. */
struct transfer *timelines_take_transfers(void);

/* While a gate that some clock had no room for is closed, nothing is known about order. */
void gate_mark_unseen(struct stamp gate);
bool gates_are_unseen(void);
