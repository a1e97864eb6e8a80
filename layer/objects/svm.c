/* The tree of shared allocations, by address. */
#include "objects/svm.h"

#include "base/allocate.h"
#include "base/span_tree.h"
#include "objects/registry.h"

struct entry {
    struct span span;
    struct memory *allocation;
};

LOCK_THAT_DELAYS_FORK(lock)
static struct span_tree tree;
/* Around all that there have been, so that most host pointers need no lock. */
static _Atomic uintptr_t lowest = UINTPTR_MAX, highest;

static void remove_range(uintptr_t start, uintptr_t end)
{
    for (struct span *span; (span = span_tree_find(&tree, start, end));) {
        span_tree_remove(&tree, span);
        free(span);
    }
}

struct memory *svm_add(void *pointer, cl_mem_object_type type, cl_mem_flags flags, size_t size, struct context *context,
                       const char *api, const struct site *site)
{
    struct memory *allocation = size ? memory_add(pointer, type, flags, size, context, NULL, 0, api, site) : NULL;
    if (!allocation)
        return NULL;
    struct span span = {(uintptr_t)pointer, (uintptr_t)pointer + size};
    struct entry *entry = duplicate(&(struct entry){span, allocation}, sizeof *entry);
    lock_acquire(&lock);
    remove_range(span.start, span.end); /* freed in a way that the layer did not see */
    /* Even without an entry, it must be found by its start: a padded one is freed by another pointer. */
    if (span.start < lowest)
        lowest = span.start;
    if (span.end > highest)
        highest = span.end;
    if (entry && !span_tree_insert(&tree, &entry->span))
        free(entry);
    lock_release(&lock);
    return allocation;
}

void svm_remove(struct memory *allocation, const struct site *site)
{
    uintptr_t start = (uintptr_t)LOAD(allocation->object.handle);
    STORE(allocation->object.released, site);
    if (!object_release(&allocation->object))
        return;
    lock_acquire(&lock);
    remove_range(start, start + 1);
    lock_release(&lock);
    object_remove_dependent(&allocation->object);
}

struct memory *svm_find(const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    if (LIKELY(address < LOAD(lowest) || address >= LOAD(highest)))
        return NULL;
    struct object *object = registry_find(pointer);
    if (object && object->kind == OBJECT_SVM && object_is_referenced(object))
        return (struct memory *)object;

    lock_acquire(&lock);
    struct entry *entry = (struct entry *)span_tree_find(&tree, address, address + 1);
    struct memory *allocation = entry ? entry->allocation : NULL;
    lock_release(&lock);
    return allocation;
}

struct memory *svm_find_freed(const void *pointer)
{
    struct object *object = registry_find(pointer);
    return object && object->kind == OBJECT_SVM && !object_is_referenced(object) ? (struct memory *)object : NULL;
}
