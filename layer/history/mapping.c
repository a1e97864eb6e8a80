/* The open mappings of each root, indexed by their bytes and by their host pointers. */
#include "history/mapping.h"

#include "base/allocate.h"
#include "base/interval_tree.h"
#include "history/transfer.h"
#include "host/stack/peek.h"

#include <string.h>

enum { SPARE_PATTERN = 0xa5 };

struct mappings {
    struct interval_tree by_bytes[2]; /* those that only read, and those that write */
    struct interval_tree by_pointer;
};

struct entry {
    struct mapping mapping;
    struct interval bytes, pointer;
};

/* NULL if there are none. */
static struct mappings *lock_mappings(struct memory *root)
{
    sleeping_lock_acquire(&root->mappings_lock, LOCK_RANK_MAPPINGS);
    return LOAD(root->mappings);
}

void mapping_add(struct memory *root, const struct mapping *model)
{
    struct entry *entry = allocate(1, sizeof *entry);
    if (!entry)
        return;
    uintptr_t pointer = (uintptr_t)model->pointer;
    entry->mapping = *model;
    entry->bytes.start = model->box.offset;
    entry->bytes.end = size_max(box_end(&model->box), model->box.offset + 1);
    /* A pointer just past the end is still taken to mean this mapping. */
    entry->pointer.start = pointer;
    entry->pointer.end = size_add(pointer, size_add(box_end(&model->host_box), 1));
    struct mappings *mappings = lock_mappings(root);
    if (mappings || (mappings = allocate(1, sizeof *mappings))) {
        interval_tree_insert(&mappings->by_bytes[model->writes], &entry->bytes);
        interval_tree_insert(&mappings->by_pointer, &entry->pointer);
        STORE(root->mappings, mappings);
    } else {
        free(entry);
    }
    sleeping_lock_release(&root->mappings_lock);
}

static void remove_entry(struct memory *root, struct mappings *mappings, struct entry *entry)
{
    interval_tree_remove(&mappings->by_bytes[entry->mapping.writes], &entry->bytes);
    interval_tree_remove(&mappings->by_pointer, &entry->pointer);
    free(entry);
    if (!mappings->by_pointer.root)
        free(atomic_exchange(&root->mappings, NULL));
}

struct search {
    mapping_visitor *visit;
    void *data;
};

static bool visit_by_bytes(struct interval *interval, void *data)
{
    const struct search *search = data;
    return search->visit(&CONTAINER_OF(interval, struct entry, bytes)->mapping, search->data);
}

static bool visit_by_pointer(struct interval *interval, void *data)
{
    const struct search *search = data;
    return search->visit(&CONTAINER_OF(interval, struct entry, pointer)->mapping, search->data);
}

static struct entry *find_by_bytes(struct mappings *mappings, const struct box *box, enum mapping_kinds kinds,
                                   struct search search)
{
    struct interval *found = NULL;
    if (mappings && (kinds & WRITING_MAPPINGS))
        found = interval_tree_find(&mappings->by_bytes[true], box->offset, box_end(box), visit_by_bytes, &search);
    if (mappings && !found && (kinds & READING_MAPPINGS))
        found = interval_tree_find(&mappings->by_bytes[false], box->offset, box_end(box), visit_by_bytes, &search);
    return found ? CONTAINER_OF(found, struct entry, bytes) : NULL;
}

static struct entry *find_by_pointer(struct mappings *mappings, const void *pointer, struct search search)
{
    uintptr_t start = (uintptr_t)pointer;
    struct interval *found =
        mappings ? interval_tree_find(&mappings->by_pointer, start, size_add(start, 1), visit_by_pointer, &search)
                 : NULL;
    return found ? CONTAINER_OF(found, struct entry, pointer) : NULL;
}

struct overlap_search {
    const struct box *box;
    struct search search;
};

static bool visit_if_overlapping(struct mapping *mapping, void *data)
{
    const struct overlap_search *overlap = data;
    return boxes_overlap(&mapping->box, overlap->box) &&
           (!overlap->search.visit || overlap->search.visit(mapping, overlap->search.data));
}

bool mapping_find_overlapping(struct memory *root, const struct box *box, enum mapping_kinds kinds,
                              mapping_visitor *visit, void *data, struct mapping *found)
{
    if (!has_mappings(root))
        return false;
    struct overlap_search overlap = {box, {visit, data}};
    struct mappings *mappings = lock_mappings(root);
    struct entry *entry = find_by_bytes(mappings, box, kinds, (struct search){visit_if_overlapping, &overlap});
    if (entry && found)
        *found = entry->mapping;
    sleeping_lock_release(&root->mappings_lock);
    return entry;
}

static bool is_target(struct mapping *mapping, void *data)
{
    const struct mapping_target *target = data;
    return mapping->memory == target->memory && (!target->is_exact || mapping->pointer == target->pointer);
}

static bool find_target(struct mapping_target target, struct mapping *found, bool removes)
{
    struct memory *root = target.memory->root;
    if (!has_mappings(root))
        return false;
    struct box all = box_of_range(target.memory->offset, size_add(target.memory->size, 1));
    struct search search = {is_target, &target};
    struct mappings *mappings = lock_mappings(root);
    struct entry *entry = target.pointer ? find_by_pointer(mappings, target.pointer, search)
                                         : find_by_bytes(mappings, &all, ALL_MAPPINGS, search);
    bool exists = entry;
    if (exists)
        *found = entry->mapping;
    if (exists && removes)
        remove_entry(root, mappings, entry);
    sleeping_lock_release(&root->mappings_lock);
    return exists;
}

bool mapping_find(struct mapping_target target, struct mapping *found)
{
    return find_target(target, found, false);
}

bool mapping_remove(struct mapping_target target, struct mapping *found)
{
    return find_target(target, found, true);
}

/* Spare bytes with a zero among them get a pattern, since what is stored too far is often the high half of a small
 * number. The pattern of a guard zone has none, and so stays. */
static void remember_bytes_after(struct bytes_after *after, char *end)
{
    after->are_copied = peek(after->bytes, end, after->size);
    if (after->are_copied && after->are_spare && memchr(after->bytes, 0, after->size)) {
        memset(after->bytes, SPARE_PATTERN, after->size);
        memcpy(end, after->bytes, after->size);
    }
}

static bool remember_contents(struct mapping *mapping, void *data)
{
    const struct stamp *stamp = data;
    bool is_meant = mapping->stamp.sequence == stamp->sequence && mapping->stamp.tick == stamp->tick;
    if (is_meant && mapping->wants_checksum)
        mapping->has_checksum = checksum_box(mapping->pointer, &mapping->host_box, &mapping->checksum);
    if (is_meant && mapping->after.size)
        remember_bytes_after(&mapping->after, (char *)mapping->pointer + mapping->box.width);
    return is_meant;
}

/* The lock keeps another thread from unmapping the memory while it is read. */
void mapping_remember_contents(struct memory *root, const void *pointer, struct stamp stamp)
{
    find_by_pointer(lock_mappings(root), pointer, (struct search){remember_contents, &stamp});
    sleeping_lock_release(&root->mappings_lock);
}

static bool drop_checksum(struct mapping *mapping, void *unused)
{
    (void)unused;
    mapping->wants_checksum = mapping->has_checksum = false;
    return false;
}

void mappings_expect_change(struct memory *root, const struct box *box)
{
    mapping_find_overlapping(root, box, READING_MAPPINGS, drop_checksum, NULL, NULL);
}

static void dispose_mappings(struct object *object)
{
    struct memory *root = (struct memory *)object;
    if (!has_mappings(root))
        return;
    for (struct mappings *mappings = lock_mappings(root); mappings; mappings = LOAD(root->mappings))
        remove_entry(root, mappings, CONTAINER_OF(mappings->by_pointer.root, struct entry, pointer));
    sleeping_lock_release(&root->mappings_lock);
}

ON_DISPOSAL(dispose_mappings, OBJECT_MEMORY, OBJECT_SVM)
