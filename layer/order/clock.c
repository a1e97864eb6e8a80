/* Clocks as persistent binary tries over the numbers of sequences. A union skips the nodes that both sides share. */
#include "order/clock.h"

#include "base/allocate.h"

struct clock {
    atomic_uint holds;
    uint32_t prefix;           /* a leaf's number; for a branch, the bits above `bit` that all its numbers have */
    uint32_t bit;              /* that tells the halves apart; 0 in a leaf */
    atomic_uint absent_states; /* a bit for each stamp_state that no stamp here is in any more */
    union {
        struct stamp stamp;
        struct clock *halves[2];
    };
};

struct clock *clock_hold(struct clock *clock)
{
    if (clock)
        clock->holds++;
    return clock;
}

void clock_drop(struct clock *clock)
{
    if (!clock || --clock->holds)
        return;
    if (clock->bit) {
        clock_drop(clock->halves[0]);
        clock_drop(clock->halves[1]);
    }
    free(clock);
}

bool clock_has(const struct clock *clock, struct stamp stamp)
{
    if (!clock || !stamp.sequence)
        return false;
    while (clock->bit)
        clock = clock->halves[(stamp.sequence->number & clock->bit) != 0];
    return clock->stamp.sequence == stamp.sequence && stamp.tick <= clock->stamp.tick;
}

static bool lacks(const struct clock *clock, enum stamp_state state)
{
    return clock->absent_states >> state & 1;
}

static uint32_t bits_above(uint32_t number, uint32_t bit)
{
    return number & ~(bit | (bit - 1));
}

/* Takes the holds on both. Their numbers first differ in a bit above their own. */
static struct clock *branch(struct clock *a, struct clock *b)
{
    if (!a || !b)
        return a ? a : b;
    struct clock *clock = allocate(1, sizeof *clock);
    if (!clock) {
        /* To lose a part of the order would make up races. */
        moment_forget(&(struct moment){.after = b});
        clock_drop(b);
        return a;
    }
    clock->bit = UINT32_C(1) << (31 - __builtin_clz(a->prefix ^ b->prefix));
    clock->prefix = bits_above(a->prefix, clock->bit);
    clock->halves[(a->prefix & clock->bit) != 0] = a;
    clock->halves[(b->prefix & clock->bit) != 0] = b;
    STORE(clock->absent_states, a->absent_states & b->absent_states);
    STORE(clock->holds, 1);
    return clock;
}

static bool has_halves(const struct clock *clock, struct clock *const halves[2])
{
    return clock->bit && clock->halves[0] == halves[0] && clock->halves[1] == halves[1];
}

static bool is_obsolete(const struct clock *clock)
{
    return clock->bit ? lacks(clock, STAMP_NOT_SYNCHRONISED) : stamp_is_synchronised(clock->stamp);
}

/* The part of `narrow` that lies under one half of `wide`. */
static struct clock *part_under(struct clock *narrow, const struct clock *wide, unsigned side)
{
    if (narrow->bit == wide->bit)
        return narrow->halves[side];
    return ((narrow->prefix & wide->bit) != 0) == side ? narrow : NULL;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow the counts of holds
/* Returns a new hold. It prefers the nodes of `b`, so that clocks which meet often come to share them. */
static struct clock *unite(struct clock *a, struct clock *b)
{
    if (!a || a == b || is_obsolete(a))
        return !b || is_obsolete(b) ? NULL : clock_hold(b);
    if (!b || is_obsolete(b))
        return clock_hold(a);
    struct clock *wide = a->bit > b->bit ? a : b, *narrow = wide == a ? b : a;
    if ((wide->bit ? bits_above(narrow->prefix, wide->bit) : narrow->prefix) != wide->prefix)
        return branch(clock_hold(a), clock_hold(b));
    if (!wide->bit)
        return clock_hold(a->stamp.tick > b->stamp.tick ? a : b);

    struct clock *halves[2];
    for (unsigned side = 0; side < 2; side++) {
        struct clock *own = wide->halves[side], *other = part_under(narrow, wide, side);
        halves[side] = wide == a ? unite(own, other) : unite(other, own);
    }
    struct clock *same = has_halves(b, halves) ? b : has_halves(a, halves) ? a : NULL;
    if (!same)
        return branch(halves[0], halves[1]);
    clock_drop(halves[0]);
    clock_drop(halves[1]);
    return clock_hold(same);
}

void clock_add_clock(struct clock **clock, struct clock *other)
{
    if (!other || other == *clock)
        return;
    struct clock *united = unite(*clock, other);
    clock_drop(*clock);
    *clock = united;
}

void clock_add_stamp(struct clock **clock, struct stamp stamp)
{
    if (stamp_is_synchronised(stamp) || clock_has(*clock, stamp))
        return;
    struct clock *leaf = allocate(1, sizeof *leaf);
    if (!leaf) {
        moment_forget(&(struct moment){.stamp = stamp});
        return;
    }
    leaf->prefix = stamp.sequence->number;
    leaf->stamp = stamp;
    STORE(leaf->holds, 1);
    clock_add_clock(clock, leaf);
    clock_drop(leaf);
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void clock_add_moment(struct clock **clock, const struct moment *moment)
{
    clock_add_clock(clock, moment->after);
    clock_add_stamp(clock, moment->stamp);
}

static bool is_in_state(struct stamp stamp, enum stamp_state state)
{
    switch (state) {
    case STAMP_NOT_SYNCHRONISED:
        return !stamp_is_synchronised(stamp);
    case STAMP_NOT_COMPLETE:
        return !stamp_is_complete(stamp);
    case STAMP_COMMAND_MAY_BE_RUNNING:
        return !stamp_has_really_ended(stamp) && !sequence_is_user_event(stamp.sequence);
    case STAMP_UNFLUSHED_COMMAND:
        return stamp_is_unflushed_command(stamp);
    case STAMP_UNSET_USER_EVENT:
        return stamp_is_unset_user_event(stamp);
    }
    return false;
}

struct stamp clock_find(struct clock *clock, enum stamp_state state, stamp_filter *accepts, void *data)
{
    struct stamp found = {0};
    if (!clock || lacks(clock, state))
        return found;
    for (unsigned side = 0; clock->bit && side < 2 && !found.sequence; side++)
        found = clock_find(clock->halves[side], state, accepts, data);
    if (!clock->bit && is_in_state(clock->stamp, state) && (!accepts || accepts(clock->stamp, data)))
        return clock->stamp;
    if (clock->bit ? lacks(clock->halves[0], state) && lacks(clock->halves[1], state)
                   : !is_in_state(clock->stamp, state))
        clock->absent_states |= 1U << state;
    return found;
}

void clock_prune(struct clock **clock)
{
    if (clock_find(*clock, STAMP_NOT_SYNCHRONISED, NULL, NULL).sequence)
        return;
    clock_drop(*clock);
    *clock = NULL;
}

/* A command can end, in failure, while one of its user events is still unset. Only the host sets those. */
static bool end_command(struct stamp stamp, void *completion)
{
    if (stamp_is_unset_user_event(stamp))
        return false;
    if (completion)
        stamp_complete(stamp, completion);
    else
        stamp_forget(stamp);
    return false;
}

void moment_complete(const struct moment *moment, struct completion *completion)
{
    clock_find(moment->after, completion->is_polled ? STAMP_NOT_COMPLETE : STAMP_NOT_SYNCHRONISED, end_command,
               completion);
    end_command(moment->stamp, completion);
}

void moment_forget(const struct moment *moment)
{
    clock_find(moment->after, STAMP_NOT_SYNCHRONISED, end_command, NULL);
    end_command(moment->stamp, NULL);
}

bool moment_has_really_ended(const struct moment *moment)
{
    return stamp_has_really_ended(moment->stamp) &&
           !clock_find(moment->after, STAMP_COMMAND_MAY_BE_RUNNING, NULL, NULL).sequence;
}
