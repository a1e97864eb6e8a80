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

struct mapping {
    struct mapping *next;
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
};

void mapping_add(struct memory *root, const struct mapping *model);

/* Each copies the first mapping for which `matches` is true, which runs under the root's lock. */
typedef bool mapping_filter(const struct mapping *mapping, const void *data);
bool mapping_find(struct memory *root, mapping_filter *matches, const void *data, struct mapping *found);
bool mapping_remove(struct memory *root, mapping_filter *matches, const void *data, struct mapping *found);

/* In each mapping that matches. */
void mapping_note_conflicting_command(struct memory *root, mapping_filter *matches, const void *data,
                                      struct conflicting_command conflicting_command);

/* When the host knows that the map command at `stamp` is complete. */
void mapping_take_checksum(struct memory *root, struct stamp stamp);

/* These bytes may change through no fault of the mappings that read them. */
void mappings_expect_change(struct memory *root, const struct box *box);

void mappings_dispose(struct memory *root);
