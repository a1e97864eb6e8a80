/* Sparse vector clocks. A clock is immutable and shared, and leaves out what the host already knows to be complete, so
 * that it is usually NULL. */
#pragma once

#include "order/sequence.h"

struct clock {
    atomic_uint holds;
    bool has_user_events;
    size_t count;
    struct stamp stamps[]; /* by the address of their sequences */
};

/* A command, with everything on other sequences that it is ordered after. It owns a hold on that clock. */
struct moment {
    struct stamp stamp;
    struct clock *after;
};

struct clock *clock_hold(struct clock *clock);
void clock_drop(struct clock *clock);

/* Each replaces `*clock` with one that has these too. */
void clock_add_stamps(struct clock **clock, struct stamp *stamps, size_t count);
void clock_add_clock(struct clock **clock, const struct clock *other);

/* Replaces a clock with NULL if all of it is complete. */
void clock_prune(struct clock **clock);

/* Forgets the commands in a clock that has grown past `limit` sequences, so that the next addition shrinks it. */
void clock_limit(struct clock *clock, size_t limit);

bool clock_has(const struct clock *clock, struct stamp stamp);

/* A user event in the clock that nobody has set, or all zero. */
struct stamp clock_unset_user_event(const struct clock *clock);

static inline struct moment moment_copy(const struct moment *moment)
{
    return (struct moment){moment->stamp, moment->after ? clock_hold(moment->after) : NULL};
}

static inline void moment_drop(struct moment *moment)
{
    if (moment->after)
        clock_drop(moment->after);
    moment->after = NULL;
}

/* Whether the command is the one at `stamp`, or waits for it. */
static inline bool moment_follows(const struct moment *moment, struct stamp stamp)
{
    if (moment->stamp.sequence == stamp.sequence)
        return stamp.tick <= moment->stamp.tick;
    return moment->after && clock_has(moment->after, stamp);
}

/* Whether it waits for a user event that is not set, so that the host may do any number of things first. */
static inline bool moment_is_blocked(const struct moment *moment)
{
    return (moment->after && clock_unset_user_event(moment->after).sequence) || has_untracked_user_events();
}

/* As stamp_complete() and stamp_forget(), for the command and all before it. */
struct transfer *moment_complete(const struct moment *moment, const struct caller *caller);
void moment_forget(const struct moment *moment);
