/* A sequence is a run of commands, each ordered after the one before: an in-order queue, one chain of an out-of-order
 * queue, or a user event. Each command has a tick, and the sequence counts how far the host knows them to have come.
 *
 * Sequences are never freed. One is reused once it is complete, and its ticks go on rising, so an old stamp stays
 * complete and needs no reference count. To forget a command is to call it complete: that hides races but makes none.
 */
#pragma once

#include "base/lock.h"
#include "base/relaxed.h"
#include "host/stack/site.h"

#include <stdint.h>

struct sequence {
    /* Each is the last tick of its kind. */
    _Alignas(64) _Atomic uint64_t issued, flushed, completed;
    _Atomic uint64_t synchronised; /* complete, and known by more than a polled status */
    _Atomic uint64_t polled, forgotten;

    _Atomic(const struct site *) created; /* the queue or the user event */
    _Atomic(const void *) queue;          /* only to compare; NULL for a user event */
    atomic_uint thread;                   /* that issued the last tick */
    uint32_t number;                      /* its key in clocks */

    struct sleeping_lock lock;
    struct stamp_watcher *first_watcher, *last_watcher;
    size_t watcher_count;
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

/* The command was seen complete in a polled status. Being complete and not yet synchronised does not show that:
 * another thread may be between the two stores. */
static inline bool stamp_was_polled(struct stamp stamp)
{
    return stamp.sequence && stamp.tick <= LOAD(stamp.sequence->polled);
}

static inline bool stamp_is_synchronised(struct stamp stamp)
{
    return !stamp.sequence || stamp.tick <= atomic_load_explicit(&stamp.sequence->synchronised, memory_order_acquire);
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

static inline bool stamp_is_unflushed_command(struct stamp stamp)
{
    return !stamp_is_complete(stamp) && stamp.tick > LOAD(stamp.sequence->flushed) &&
           !sequence_is_user_event(stamp.sequence);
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

/* One occasion on which the host learns that commands are complete. */
struct completion {
    const struct caller *caller;  /* NULL in a callback */
    bool is_polled;               /* it has only asked for a status */
    struct stamp_watcher *faulty; /* gathers the watchers whose examination failed */
};

/* Something to look at when a command is known to be complete. */
struct stamp_watcher {
    struct stamp_watcher *next;
    struct stamp stamp;
    /* Runs under the sequence's lock. `known` is the stamp, or a later one. False if it found a fault. */
    bool (*examine)(struct stamp_watcher *watcher, struct stamp known, const struct caller *caller);
    void (*destroy)(struct stamp_watcher *watcher);
};

void stamp_complete(struct stamp stamp, struct completion *completion);
/* Its watchers are dropped unexamined. */
void stamp_forget(struct stamp stamp);

/* Takes the watcher. */
void stamp_watch(struct stamp_watcher *watcher);
/* At exit: the watchers of the commands that the host never learned the end of. */
struct stamp_watcher *stamp_watchers_take_all(void);
void stamp_watchers_destroy(struct stamp_watcher *list);
