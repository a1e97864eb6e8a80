/* The regions of a root that are mapped: from the enqueue of the map to the enqueue of the unmap. */
#pragma once

#include "history/outside_change.h"
#include "objects/memory.h"
#include "objects/origin.h"
#include "order/clock.h"

/* A command that needs the mapped bytes, and that a user event holds back. */
struct conflicting_command {
    struct origin origin;
    struct stamp stamp;
    enum use use;
};

/* What follows a mapping in host memory, as it was when the map had ended. */
struct bytes_after {
    size_t size;       /* 0 if they are not compared */
    unsigned commands; /* that had used the root by then */
    bool are_spare;    /* they lie past the root, so nobody needs their values */
    bool are_copied;
    unsigned char bytes[32];
};

struct mapping {
    const struct memory *memory; /* that was mapped: the root or a view of it */
    const char *pointer;
    struct box host_box; /* from `pointer` */
    struct box box;      /* within the root */
    bool writes;
    struct origin origin;
    struct stamp stamp;
    bool was_blocked;
    struct conflicting_command conflicting_command; /* the latest */
    unsigned repeats; /* earlier maps of the same SVM pointer; their unmaps are optional, and find an empty `box` */

    /* Level full, for a mapping that only reads. */
    bool wants_checksum, has_checksum;
    uint64_t checksum;
    struct change_mark mark;

    struct bytes_after after; /* level full, for one that writes */
};

static inline bool has_mappings(const struct memory *root)
{
    return LOAD(root->mappings);
}

void mapping_add(struct memory *root, const struct mapping *model);

enum mapping_kinds { READING_MAPPINGS = 1, WRITING_MAPPINGS = 2, ALL_MAPPINGS = 3 };

/* Runs under the lock of the root's mappings. Returns true to end the search at this one. */
typedef bool mapping_visitor(struct mapping *mapping, void *data);

/* Visits the mappings that share a byte with `box`, and copies the one that ends the search. Without a visitor, the
 * first does. `found` may be NULL. */
bool mapping_find_overlapping(struct memory *root, const struct box *box, enum mapping_kinds kinds,
                              mapping_visitor *visit, void *data, struct mapping *found);

/* A mapping that was made of this very object. */
struct mapping_target {
    const struct memory *memory;
    const char *pointer; /* that lies in it, or NULL for any */
    bool is_exact;       /* the map returned that pointer */
};

/* Each copies the mapping, the newest of equals. */
bool mapping_find(struct mapping_target target, struct mapping *found);
bool mapping_remove(struct mapping_target target, struct mapping *found);

/* When the host knows that the map command at `stamp`, which returned `pointer`, is complete. */
void mapping_remember_contents(struct memory *root, const void *pointer, struct stamp stamp);

/* These bytes may change through no fault of the mappings that read them. */
void mappings_expect_change(struct memory *root, const struct box *box);
