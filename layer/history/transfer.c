/* Examines the host memory of a non-blocking command when that is known to have ended. */
#include "history/transfer.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/sizes.h"
#include "base/thread.h"
#include "driver/unseen_effects.h"
#include "history/backing.h"
#include "history/mapping.h"
#include "host/stack/peek.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_GAP = 1 << 20 }; /* between rows */

/* To test every page would cost far more than a column's few bytes do. Between two readable ends it is enough that
 * nothing has been unmapped, which the kernel tells without a look at the pages. */
static bool is_sparse_range_readable(uintptr_t start, size_t size)
{
    uintptr_t first_page = start - start % (uintptr_t)getpagesize();
    int saved_errno = errno;
    bool is_readable = range_is_readable(start, 1) && range_is_readable(size_add(start, size - 1), 1) &&
                       syscall(SYS_msync, first_page, start - first_page + size, MS_ASYNC) == 0;
    errno = saved_errno;
    return is_readable;
}

static bool is_box_readable(const char *base, const struct box *box)
{
    uintptr_t start = size_add((uintptr_t)base, box->offset);
    size_t extent = box_end(box) - box->offset, pitch = extent / size_multiply(box->rows, box->slices);
    if (pitch > size_add(box->width, MAX_GAP))
        return false;
    return pitch / 2 > box->width ? is_sparse_range_readable(start, extent) : range_is_readable(start, extent);
}

bool checksum_box(const char *base, const struct box *box, uint64_t *checksum)
{
    if (box_is_empty(box) || !is_box_readable(base, box))
        return false;
    *checksum = 0;
    for (size_t slice = 0; slice < box->slices; slice++) {
        const char *first_row = base + box->offset + slice * box->slice_pitch;
        for (size_t row = 0; row < box->rows; row++)
            *checksum = hash_bytes(first_row + row * box->row_pitch, box->width, *checksum);
    }
    return true;
}

static bool is_expected(enum outside_change kind, const struct transfer *transfer)
{
    return may_have_changed(kind, box_at(transfer->base, transfer->box), transfer->mark);
}

/* A device may write the memory of a buffer, and shared memory that the layer does not know of. */
static bool has_other_writers(const struct transfer *transfer)
{
    return may_have_unseen(UNSEEN_HOST_MEMORY | UNSEEN_POINTERS) || is_expected(CHANGE_BY_TRANSFER, transfer) ||
           is_expected(CHANGE_BY_MAP, transfer) || backing_touches(box_at(transfer->base, transfer->box));
}

void transfer_watch_source(struct transfer *transfer)
{
    transfer->has_checksum =
        !has_other_writers(transfer) && checksum_box(transfer->base, &transfer->box, &transfer->checksum);
}

static bool is_unchanged(struct transfer *transfer)
{
    uint64_t checksum = 0;
    if (checksum_box(transfer->base, &transfer->box, &checksum))
        return checksum == transfer->checksum || has_other_writers(transfer);
    transfer->lifetime_state = LIFETIME_FREED;
    return false;
}

static bool examine(struct stamp_watcher *watcher, struct stamp known, const struct caller *caller)
{
    struct transfer *transfer = (struct transfer *)watcher;
    if (transfer->kind == TRANSFER_MAPPING) {
        /* Another thread's command may have reached the driver first, although it has the later tick. */
        if (known.tick == watcher->stamp.tick || transfer->thread == thread_number())
            mapping_remember_contents(transfer->memory, transfer->base, watcher->stamp);
        return true;
    }
    if (may_have_unseen(UNSEEN_ORDER))
        return true;
    transfer->lifetime_state = lifetime_state_now(&transfer->lifetime, caller, &transfer->freed_at);
    if (transfer->lifetime_state == LIFETIME_ALIVE_OR_UNKNOWN && !transfer->has_checksum)
        return true;
    /* Staging memory that was unmapped after the transfer is the driver's again, and must not even be read. */
    if (transfer->kind != TRANSFER_BACKING && is_expected(CHANGE_BY_UNMAP, transfer))
        return true;
    return transfer->lifetime_state == LIFETIME_ALIVE_OR_UNKNOWN && is_unchanged(transfer);
}

static void destroy(struct stamp_watcher *watcher)
{
    object_drop((struct object *)((struct transfer *)watcher)->memory);
    free(watcher);
}

struct transfer *transfer_create(enum transfer_kind kind, struct stamp stamp)
{
    struct transfer *transfer = allocate(1, sizeof *transfer);
    if (transfer) {
        transfer->watcher = (struct stamp_watcher){NULL, stamp, examine, destroy};
        transfer->kind = kind;
    }
    return transfer;
}
