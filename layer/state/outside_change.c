#include "state/outside_change.h"

#include "base/sizes.h"

enum { MAX_CHANGES = 256 }; /* of each kind */

struct change {
    uintptr_t start, end;
    struct stamp stamp;
};

static struct ring {
    struct lock lock;
    _Atomic uint64_t count;
    struct stamp lost; /* the last that was pushed out before its end */
    struct change changes[MAX_CHANGES];
} rings[CHANGE_KINDS];

static struct change change_of(const char *base, const struct box *box, struct stamp stamp)
{
    return (struct change){size_add((uintptr_t)base, box->offset), size_add((uintptr_t)base, box_end(box)), stamp};
}

struct change_mark change_mark_now(void)
{
    struct change_mark mark;
    for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
        mark.counts[kind] = rings[kind].count;
    return mark;
}

void expect_change(enum outside_change kind, const char *base, const struct box *box, struct stamp stamp)
{
    struct ring *ring = &rings[kind];
    lock_acquire(&ring->lock);
    struct change *slot = &ring->changes[ring->count++ % MAX_CHANGES];
    if (!stamp_is_complete(slot->stamp))
        ring->lost = slot->stamp;
    *slot = change_of(base, box, stamp);
    lock_release(&ring->lock);
}

bool may_have_changed(enum outside_change kind, const char *base, const struct box *box, struct change_mark mark)
{
    struct ring *ring = &rings[kind];
    struct change asked = change_of(base, box, (struct stamp){0});
    uint64_t since = mark.counts[kind];
    lock_acquire(&ring->lock);
    uint64_t count = ring->count, oldest = count > MAX_CHANGES ? count - MAX_CHANGES : 0;
    bool found = since < oldest || !stamp_is_complete(ring->lost);
    for (uint64_t i = oldest; !found && i < count; i++) {
        const struct change *change = &ring->changes[i % MAX_CHANGES];
        found =
            change->start < asked.end && asked.start < change->end && (i >= since || !stamp_is_complete(change->stamp));
    }
    lock_release(&ring->lock);
    return found;
}
