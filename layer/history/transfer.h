/* Host memory that a non-blocking command uses until the host knows that it has ended. */
#pragma once

#include "base/box.h"
#include "history/outside_change.h"
#include "host/heap/lifetime.h"
#include "objects/origin.h"

struct memory;

enum transfer_kind {
    TRANSFER_TO_HOST,
    TRANSFER_FROM_HOST,
    TRANSFER_BACKING, /* a command uses a CL_MEM_USE_HOST_PTR object */
    TRANSFER_MAPPING, /* a mapping's contents are remembered when its data has arrived */
};

struct transfer {
    struct stamp_watcher watcher;
    enum transfer_kind kind;
    struct origin origin;
    unsigned generation; /* of the process */
    const char *base;
    struct box box;

    struct memory *memory; /* held; the root that is mapped or backed */
    unsigned thread;       /* that mapped it */

    /* Level full. */
    struct lifetime lifetime;
    bool has_checksum;
    uint64_t checksum;
    struct change_mark mark;

    /* What its examination found, if not a change. */
    enum lifetime_state lifetime_state;
    const struct site *freed_at;
};

/* False if the memory is not readable. */
bool checksum_box(const char *base, const struct box *box, uint64_t *checksum);

/* Takes the checksum of a source, unless a command may yet write to it. */
void transfer_watch_source(struct transfer *transfer);

/* With a kind and a stamp, and all else zero; NULL when memory has run out. Its watcher finds a fault if the host has
 * freed or changed the memory before the command's end. */
struct transfer *transfer_create(enum transfer_kind kind, struct stamp stamp);
