/* Finds the memory objects that lie on the same host memory. */
#include "history/backing.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "base/span_tree.h"

/* Of a region's members, newest first. Keeps a command cheap when an array is cut into thousands of buffers. */
enum { MAX_COMPARED = 256 };

/* A range of host memory that overlapping backings cover together. */
struct region {
    struct span span;
    struct backing *members;
};

LOCK_THAT_DELAYS_FORK(lock)
static struct span_tree regions;
static atomic_bool any_backing;

static void join(struct region *region, struct backing *backing)
{
    backing->region = region;
    backing->next = region->members;
    backing->previous = &region->members;
    if (backing->next) {
        backing->next->previous = &backing->next;
        STORE(backing->has_aliases, true);
        STORE(backing->next->has_aliases, true);
    }
    region->members = backing;
}

/* Takes every region that `span` touches out of the tree, and makes one of them and `span`. */
static struct region *merge_regions(struct span span)
{
    struct region *merged = NULL;
    for (struct region *region; (region = (struct region *)span_tree_find(&regions, span.start, span.end));) {
        span_tree_remove(&regions, &region->span);
        span = (struct span){size_min(span.start, region->span.start), size_max(span.end, region->span.end)};
        if (!merged) {
            merged = region;
            continue;
        }
        for (struct backing *member = region->members, *next; member; member = next) {
            next = member->next;
            join(merged, member);
        }
        free(region);
    }
    if (merged || (merged = allocate(1, sizeof *merged)))
        merged->span = span;
    return merged;
}

void backing_add(struct memory *root, const void *pointer, struct lifetime lifetime)
{
    struct backing *backing = root->size ? allocate(1, sizeof *backing) : NULL;
    if (!backing)
        return;
    *backing = (struct backing){.address = (uintptr_t)pointer, .lifetime = lifetime, .memory = root};
    root->backing = backing;
    any_backing = true;
    lock_acquire(&lock);
    struct region *region = merge_regions((struct span){backing->address, size_add(backing->address, root->size)});
    if (region) {
        join(region, backing);
        span_tree_insert(&regions, &region->span);
    }
    lock_release(&lock);
}

static void remove_backing(struct object *object)
{
    struct memory *root = (struct memory *)object;
    struct backing *backing = root->backing;
    if (!backing)
        return;
    lock_acquire(&lock);
    struct region *region = backing->region;
    if (region) {
        *backing->previous = backing->next;
        if (backing->next)
            backing->next->previous = backing->previous;
    }
    if (region && !region->members) {
        if (span_tree_find(&regions, region->span.start, region->span.end) == &region->span)
            span_tree_remove(&regions, &region->span);
        free(region);
    }
    lock_release(&lock);
    root->backing = NULL;
    free(backing);
}

ON_DISPOSAL(remove_backing, OBJECT_MEMORY)

size_t backing_aliases(const struct memory *root, struct memory **aliases, size_t capacity)
{
    const struct backing *own = root->backing;
    if (!own || !LOAD(own->has_aliases))
        return 0;
    size_t count = 0, compared = 0;
    lock_acquire(&lock);
    for (struct backing *other = own->region->members; other && count < capacity && compared++ < MAX_COMPARED;
         other = other->next) {
        bool overlaps =
            other->address < own->address + root->size && own->address < other->address + other->memory->size;
        if (other != own && overlaps && object_try_add_dependent(&other->memory->object))
            aliases[count++] = other->memory;
    }
    lock_release(&lock);
    return count;
}

bool backing_touches(struct box box)
{
    if (!LOAD(any_backing))
        return false;
    lock_acquire(&lock);
    bool found = span_tree_find(&regions, box.offset, box_end(&box));
    lock_release(&lock);
    return found;
}
