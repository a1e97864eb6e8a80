/* The device's half of barriers.c. A vote has four slots in local memory, and votes take turns at two such sets. */

FOCAL_INLINE void focal_begin_votes(FOCAL_CONTEXT, __local uint *votes)
{
    focal->votes = votes;
    focal->vote_count = focal->split_at = focal->has_diverged = 0;
    if (!(get_local_id(0) | get_local_id(1) | get_local_id(2)))
        vstore8((uint8)(0), 0, votes);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Each marks its choice with the number of the vote, so that nothing needs clearing. The answer is the same for all. */
FOCAL_INLINE bool focal_all_agree(FOCAL_CONTEXT, uint choice)
{
    if (FOCAL_MAY_SPLIT && focal->split_at)
        return true;
    uint number = ++focal->vote_count;
    volatile __local uint *slots = focal->votes + number % 2 * 4;
    slots[choice] = number;
    barrier(CLK_LOCAL_MEM_FENCE);
    return (slots[0] == number) + (slots[1] == number) + (slots[2] == number) + (slots[3] == number) == 1;
}

/* What a group finds after it has been forced on to one way would only mislead, so it is muted. */
FOCAL_INLINE uint focal_vote_or_fail(FOCAL_SITE, uint choice, uint reaching, uint fallback, uint deciding_site)
{
    if (!FOCAL_UNLIKELY(!focal_all_agree(focal, choice)))
        return choice;
    if (choice != reaching)
        focal_fail(FOCAL_AT_SITE, FOCAL_BARRIER_MISSED, FOCAL_NO_OBJECT, deciding_site, 0, 0);
    focal->has_diverged = 1;
    return fallback;
}

/* `split_at` has the vote's number in its low half, and its site in the high one. */
FOCAL_INLINE void focal_vote_or_split(FOCAL_CONTEXT, uint choice, uint vote, uint deciding_site)
{
    if (!focal_all_agree(focal, choice))
        focal->split_at = deciding_site << 16 | vote;
}

FOCAL_INLINE void focal_meet(FOCAL_CONTEXT, uint vote)
{
    if ((focal->split_at & 0xffff) == vote)
        focal->split_at = 0;
}

FOCAL_INLINE void focal_check_not_split(FOCAL_SITE)
{
    if (FOCAL_UNLIKELY(focal->split_at)) {
        focal_fail(FOCAL_AT_SITE, FOCAL_BARRIER_WITHOUT_OTHERS, FOCAL_NO_OBJECT, focal->split_at >> 16, 0, 0);
        focal->has_diverged = 1;
    }
}
