/* Sparse vector clocks: for each sequence, the last of its commands that something comes after.
 *
 * A clock is immutable, and shares all but a few nodes with the one that it was made from, so a program may keep any
 * number of events. It leaves out what the host has waited for, so that it is usually NULL. */
#pragma once

#include "order/sequence.h"

struct clock;

/* These accept NULL. */
struct clock *clock_hold(struct clock *clock);
void clock_drop(struct clock *clock);
bool clock_has(const struct clock *clock, struct stamp stamp);

/* Each replaces `*clock` with one that has these too. */
void clock_add_stamp(struct clock **clock, struct stamp stamp);
void clock_add_clock(struct clock **clock, struct clock *other);
/* Replaces a clock with NULL if the host has waited for all of it. */
void clock_prune(struct clock **clock);

/* A stamp that has left one of these states never returns to it. */
enum stamp_state {
    STAMP_NOT_SYNCHRONISED,
    STAMP_NOT_COMPLETE,
    STAMP_COMMAND_MAY_BE_RUNNING, /* not complete, or only forgotten */
    STAMP_UNFLUSHED_COMMAND,
    STAMP_UNSET_USER_EVENT,
};

typedef bool stamp_filter(struct stamp stamp, void *data);

/* A stamp in that state which the filter, if there is one, accepts; or else all zero. The parts of a clock that have no
 * such stamp are searched only once. */
struct stamp clock_find(struct clock *clock, enum stamp_state state, stamp_filter *accepts, void *data);

static inline struct stamp clock_unset_user_event(struct clock *clock)
{
    return clock ? clock_find(clock, STAMP_UNSET_USER_EVENT, NULL, NULL) : (struct stamp){0};
}

/* A command, with everything on other sequences that it is ordered after. It owns a hold on that clock. */
struct moment {
    struct stamp stamp;
    struct clock *after;
};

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
    return clock_unset_user_event(moment->after).sequence;
}

/* Adds the command, and all that it comes after, to a clock. */
void clock_add_moment(struct clock **clock, const struct moment *moment);

/* As their namesakes for stamps, for the command and all before it. */
void moment_complete(const struct moment *moment, struct completion *completion);
void moment_forget(const struct moment *moment);
bool moment_has_really_ended(const struct moment *moment);
