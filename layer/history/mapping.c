#include "history/mapping.h"

#include "base/allocate.h"
#include "history/transfer.h"

void mapping_add(struct memory *root, const struct mapping *model)
{
    struct mapping *mapping = duplicate(model, sizeof *model);
    if (!mapping)
        return;
    lock_acquire(&root->object.lock);
    mapping->next = LOAD(root->mappings);
    STORE(root->mappings, mapping);
    lock_release(&root->object.lock);
}

static bool search(struct memory *root, mapping_filter *matches, const void *data, struct mapping *found, bool remove)
{
    if (!LOAD(root->mappings))
        return false;
    lock_acquire(&root->object.lock);
    struct mapping *before = NULL, *mapping = LOAD(root->mappings);
    for (; mapping && !matches(mapping, data); mapping = mapping->next)
        before = mapping;
    bool exists = mapping != NULL;
    if (exists)
        *found = *mapping;
    if (exists && remove) {
        if (before)
            before->next = mapping->next;
        else
            STORE(root->mappings, mapping->next);
        free(mapping);
    }
    lock_release(&root->object.lock);
    return exists;
}

bool mapping_find(struct memory *root, mapping_filter *matches, const void *data, struct mapping *found)
{
    return search(root, matches, data, found, false);
}

bool mapping_remove(struct memory *root, mapping_filter *matches, const void *data, struct mapping *found)
{
    return search(root, matches, data, found, true);
}

void mapping_note_conflicting_command(struct memory *root, mapping_filter *matches, const void *data,
                                      struct conflicting_command conflicting_command)
{
    lock_acquire(&root->object.lock);
    for (struct mapping *mapping = LOAD(root->mappings); mapping; mapping = mapping->next) {
        if (matches(mapping, data))
            mapping->conflicting_command = conflicting_command;
    }
    lock_release(&root->object.lock);
}

void mapping_take_checksum(struct memory *root, struct stamp stamp)
{
    lock_acquire(&root->object.lock);
    for (struct mapping *mapping = LOAD(root->mappings); mapping; mapping = mapping->next) {
        if (mapping->wants_checksum && mapping->stamp.sequence == stamp.sequence && mapping->stamp.tick == stamp.tick)
            mapping->has_checksum = checksum_box(mapping->pointer, &mapping->host_box, &mapping->checksum);
    }
    lock_release(&root->object.lock);
}

void mappings_expect_change(struct memory *root, const struct box *box)
{
    lock_acquire(&root->object.lock);
    for (struct mapping *mapping = LOAD(root->mappings); mapping; mapping = mapping->next) {
        if (boxes_overlap(&mapping->box, box))
            mapping->wants_checksum = mapping->has_checksum = false;
    }
    lock_release(&root->object.lock);
}

void mappings_dispose(struct memory *root)
{
    lock_acquire(&root->object.lock);
    for (struct mapping *mapping = atomic_exchange(&root->mappings, NULL), *next; mapping; mapping = next) {
        next = mapping->next;
        free(mapping);
    }
    lock_release(&root->object.lock);
}
