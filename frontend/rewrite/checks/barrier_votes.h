/* Where the work-items of a group must compare their ways, so that none waits at a barrier that another will miss.
 *
 * A group is together at the start of the kernel. It stays so if it votes on every condition that is not uniform and
 * that decides which barriers are reached. Most kernels have no such condition, and need no vote. */
#pragma once

#include "rewrite/rewriter.h"

struct vote {
    /* The condition of a statement that has barriers in it; or a statement without any, but with jumps out of it. */
    struct node *node;
    bool is_about_jumps;

    /* If they disagree, some surely reach this barrier: those that vote `reaching_vote`. NULL if that is not sure. */
    struct node *barrier;
    unsigned reaching_vote;
};

/* What a work-item votes after a statement with jumps. On a condition, it votes 0 or 1. */
enum jump_vote { VOTE_GOES_ON, VOTE_CONTINUES, VOTE_BREAKS, VOTE_RETURNS };

struct votes {
    LIST(struct vote) list;
    bool are_impossible; /* the kernel has barriers behind a switch, a goto or the like that votes cannot follow */
};

struct votes find_votes(const struct rewriter *rewriter);

enum jump_vote vote_of_jump(const struct node *jump);
