/* Rings of the latest changes to host memory that the host did not make. */
#include "history/outside_change.h"

#include "base/sizes.h"

enum { MAX_CHANGES = 256 }; /* of each kind */

static struct ring {
    struct lock lock;
    _Atomic uint64_t count;
    struct stamp lost; /* the last that was pushed out before its end */
    struct change changes[MAX_CHANGES];
} rings[CHANGE_KINDS];

struct change_mark change_mark_now(void)
{
    struct change_mark mark;
    for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
        mark.counts[kind] = rings[kind].count;
    return mark;
}

void expect_change(enum outside_change kind, struct change change)
{
    struct ring *ring = &rings[kind];
    lock_acquire(&ring->lock);
    struct change *slot = &ring->changes[ring->count++ % MAX_CHANGES];
    if (!stamp_is_complete(slot->stamp))
        ring->lost = slot->stamp;
    *slot = change;
    lock_release(&ring->lock);
}

bool find_unordered_arrival(const struct box *box, const struct moment *moment, struct change *found)
{
    struct ring *ring = &rings[CHANGE_BY_TRANSFER];
    bool exists = false;
    lock_acquire(&ring->lock);
    for (size_t i = 0, count = size_min(ring->count, MAX_CHANGES); !exists && i < count; i++) {
        const struct change *change = &ring->changes[i];
        exists = change->origin.api && change->stamp.sequence != moment->stamp.sequence &&
                 !stamp_is_complete(change->stamp) && !moment_follows(moment, change->stamp) &&
                 boxes_overlap(&change->box, box);
        if (exists)
            *found = *change;
    }
    lock_release(&ring->lock);
    /* What was unmapped since may have come back from the driver as other memory. */
    return exists && !may_have_changed(CHANGE_BY_UNMAP, found->box, found->mark);
}

bool may_have_changed(enum outside_change kind, struct box box, struct change_mark mark)
{
    struct ring *ring = &rings[kind];
    uint64_t since = mark.counts[kind];
    size_t end = box_end(&box);
    lock_acquire(&ring->lock);
    uint64_t count = ring->count, oldest = count > MAX_CHANGES ? count - MAX_CHANGES : 0;
    bool found = since < oldest || !stamp_is_complete(ring->lost);
    for (uint64_t i = oldest; !found && i < count; i++) {
        const struct change *change = &ring->changes[i % MAX_CHANGES];
        found = (i >= since || !stamp_is_complete(change->stamp)) && change->box.offset < end &&
                box.offset < box_end(&change->box);
    }
    lock_release(&ring->lock);
    return found;
}
