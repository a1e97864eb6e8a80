/* Keeps the recent accesses to each root, and finds those that conflict with a new one. */
#include "history/accesses.h"

#include "base/allocate.h"
#include "report/unchecked.h"

#include <string.h>

enum {
    MAX_TOUCHES = 1024, /* then the oldest quarter is forgotten */
    RECENT = 6,         /* all that is looked at while only one sequence uses the memory */
};

struct history {
    struct sequence *only_sequence; /* NULL if there are several */
    struct stamp forgotten;         /* the latest that had to make room */
    uint32_t count, capacity;
    struct touch touches[];
};

static void drop_oldest(struct history *history, size_t count)
{
    for (size_t i = 0; i < count; i++)
        moment_drop(&history->touches[i].moment);
    history->count -= (uint32_t)count;
    memmove(history->touches, history->touches + count, history->count * sizeof *history->touches);
}

static void remember_touch(struct memory *root, const struct touch *touch)
{
    struct history *history = root->history;
    if (history && history->count == MAX_TOUCHES) {
        history->forgotten = history->touches[MAX_TOUCHES / 4 - 1].moment.stamp;
        drop_oldest(history, MAX_TOUCHES / 4);
    }
    if (!history || history->count == history->capacity) {
        uint32_t capacity = history ? 2 * history->capacity : 1;
        struct history *larger = allocate(1, sizeof *larger + capacity * sizeof *touch);
        if (!larger)
            return;
        if (history)
            memcpy(larger, history, sizeof *history + history->count * sizeof *touch);
        free(history);
        root->history = history = larger;
        history->capacity = capacity;
    }

    struct sequence *sequence = touch->moment.stamp.sequence;
    history->only_sequence = !history->count || history->only_sequence == sequence ? sequence : NULL;
    struct touch *stored = &history->touches[history->count++];
    *stored = *touch;
    stored->moment.after = moment_is_blocked(&touch->moment) ? clock_hold(touch->moment.after) : NULL;
}

/* The more certain the conflict, the higher. */
static unsigned certainty(enum use a, enum use b)
{
    return a == USE_READ && b == USE_READ ? 0 : 1U + (a != USE_MAYBE_WRITE) + (b != USE_MAYBE_WRITE);
}

static void add_conflict(struct conflicts *conflicts, const struct touch *old, enum use use)
{
    struct touch *slot = &conflicts->touches[conflicts->count];
    if (conflicts->count < LENGTH(conflicts->touches)) {
        conflicts->count++;
    } else {
        slot = conflicts->touches;
        for (size_t i = 1; i < conflicts->count; i++)
            slot =
                certainty(conflicts->touches[i].use, use) < certainty(slot->use, use) ? &conflicts->touches[i] : slot;
        if (certainty(old->use, use) < certainty(slot->use, use))
            return;
        moment_drop(&slot->moment);
    }
    *slot = *old;
    slot->moment = moment_copy(&old->moment);
}

/* For a touch that covers the old one. */
static bool is_as_certain(const struct touch *touch, const struct touch *old)
{
    const struct certainty *a = &touch->certain, *b = &old->certain;
    return a->is_exact || !b->happens ||
           (a->happens && !b->is_exact && a->offset == b->offset && a->size == b->size &&
            box_covers(&old->box, &touch->box));
}

/* Whether each conflict with `old` is one with `touch` too, and at least as certain. */
static bool has_all_conflicts_of(const struct touch *touch, const struct touch *old)
{
    if (touch->is_formal > old->is_formal || touch->is_self_ordered > old->is_self_ordered)
        return false;
    if (touch->is_open_ended && (!old->is_open_ended || old->box.offset != touch->box.offset))
        return false;
    return (touch->use == USE_WRITE || touch->use == old->use) && box_covers(&touch->box, &old->box) &&
           is_as_certain(touch, old);
}

/* What is unordered with an access is unordered with a later one too, unless a user event holds that one back. */
static bool supersedes(const struct touch *touch, const struct touch *old)
{
    return has_all_conflicts_of(touch, old) &&
           (touch->moment.after == old->moment.after || !moment_is_blocked(&touch->moment));
}

/* Returns whether `old` is still needed. */
static bool compare(const struct touch *old, const struct touch *touch, bool remember, struct conflicts *conflicts)
{
    if (stamp_is_synchronised(old->moment.stamp))
        return false;
    if (moment_follows(&touch->moment, old->moment.stamp))
        return !remember || !supersedes(touch, old);
    /* Threads that share a queue may arrive out of turn. */
    bool is_ordered =
        old->moment.stamp.sequence == touch->moment.stamp.sequence || old->is_self_ordered || touch->is_self_ordered;
    bool is_complete = stamp_is_complete(old->moment.stamp);
    /* A poll says nothing of whether writes can be seen yet, but it does show that reads are over. */
    if (is_complete && (old->use == USE_READ || !stamp_was_polled(old->moment.stamp)))
        return false;
    if (is_ordered || !certainty(old->use, touch->use) || !boxes_overlap(&old->box, &touch->box))
        return true;
    if (is_complete)
        conflicts->polled = old->origin;
    else
        add_conflict(conflicts, old, touch->use);
    return !is_complete;
}

static void compare_all(struct history *history, const struct touch *touch, bool remember, struct conflicts *conflicts)
{
    struct sequence *sequence = touch->moment.stamp.sequence;
    bool is_alone = history->only_sequence == sequence;
    bool is_stale = history->count > RECENT && stamp_is_complete(history->touches[history->count / 2].moment.stamp);
    if (is_alone && is_stale)
        drop_oldest(history, history->count / 2);
    /* Otherwise touches of other bytes are passed over, without a look at their sequences. */
    bool sweeps = is_stale || history->count <= RECENT;

    uint32_t kept = is_alone && history->count > RECENT ? history->count - RECENT : 0;
    bool stays_alone = true;
    for (uint32_t i = kept; i < history->count; i++) {
        struct touch *old = &history->touches[i];
        bool is_near = old->box.offset < touch->end && touch->box.offset < old->end;
        if ((sweeps || is_near) && !compare(old, touch, remember, conflicts)) {
            moment_drop(&old->moment);
            continue;
        }
        stays_alone &= old->moment.stamp.sequence == sequence;
        if (kept++ != i)
            history->touches[kept - 1] = *old;
    }
    history->count = kept;
    history->only_sequence = stays_alone ? sequence : NULL;
}

void history_visit(struct memory *root, const struct touch *touch, bool remember, struct conflicts *conflicts)
{
    lock_acquire(&root->object.lock);
    if (root->history)
        compare_all(root->history, touch, remember, conflicts);
    struct stamp forgotten = root->history ? root->history->forgotten : (struct stamp){0};
    if (remember)
        remember_touch(root, touch);
    lock_release(&root->object.lock);
    if (UNLIKELY(!stamp_is_complete(forgotten)) && !moment_follows(&touch->moment, forgotten))
        REPORT_UNCHECKED_ONCE("races with a buffer's oldest accesses", "it had more than 1,024 in flight");
}

void history_retract(struct memory *root, struct stamp stamp)
{
    lock_acquire(&root->object.lock);
    for (size_t i = 0; root->history && i < root->history->count; i++) {
        struct stamp *stored = &root->history->touches[i].moment.stamp;
        if (stored->sequence == stamp.sequence && stored->tick == stamp.tick)
            *stored = (struct stamp){0};
    }
    lock_release(&root->object.lock);
}

bool history_find_pending(struct memory *root, const struct moment *after, struct touch *pending)
{
    bool found = false;
    lock_acquire(&root->object.lock);
    for (size_t i = root->history ? root->history->count : 0; !found && i-- > 0;) {
        *pending = root->history->touches[i];
        pending->moment.after = NULL;
        found = !pending->is_formal && !stamp_is_complete(pending->moment.stamp) &&
                !(after && moment_follows(after, pending->moment.stamp));
    }
    lock_release(&root->object.lock);
    return found;
}

void history_forget(struct memory *root)
{
    lock_acquire(&root->object.lock);
    size_t count = root->history ? root->history->count : 0;
    struct stamp *stamps = count ? allocate(count, sizeof *stamps) : NULL;
    for (size_t i = 0; stamps && i < count; i++)
        stamps[i] = root->history->touches[i].moment.stamp;
    lock_release(&root->object.lock);
    for (size_t i = 0; stamps && i < count; i++)
        stamp_forget(stamps[i]);
    free(stamps);
}

static void dispose_history(struct object *object)
{
    struct memory *root = (struct memory *)object;
    if (!root->history)
        return;
    lock_acquire(&object->lock);
    drop_oldest(root->history, root->history->count);
    free(root->history);
    root->history = NULL;
    lock_release(&object->lock);
}

ON_DISPOSAL(dispose_history, OBJECT_MEMORY, OBJECT_SVM)
