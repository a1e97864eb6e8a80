#include "state/transfer.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "host/peek.h"
#include "state/doubt.h"
#include "state/mapping.h"

enum { MAX_DELIVERIES = 256 };

static struct lock deliveries_lock;
static struct delivery {
    uintptr_t start, end;
    struct stamp stamp;
} deliveries[MAX_DELIVERIES];
static _Atomic uint64_t delivery_count;
static struct stamp lost_delivery; /* the last that was pushed out before its end */

bool checksum_box(const char *base, const struct box *box, uint64_t *checksum)
{
    char byte;
    size_t end = box_end(box);
    if (box_is_empty(box) || end == SIZE_MAX || !peek(&byte, base + box->offset, 1) || !peek(&byte, base + end - 1, 1))
        return false;
    *checksum = 0;
    for (size_t slice = 0; slice < box->slices; slice++) {
        const char *first_row = base + box->offset + slice * box->slice_pitch;
        for (size_t row = 0; row < box->rows; row++)
            *checksum = hash_bytes(first_row + row * box->row_pitch, box->width, *checksum);
    }
    return true;
}

void expect_delivery(const char *base, const struct box *box, struct stamp stamp)
{
    lock_acquire(&deliveries_lock);
    struct delivery *slot = &deliveries[delivery_count++ % MAX_DELIVERIES];
    if (!stamp_is_complete(slot->stamp))
        lost_delivery = slot->stamp;
    *slot = (struct delivery){(uintptr_t)base + box->offset, (uintptr_t)base + box_end(box), stamp};
    lock_release(&deliveries_lock);
}

/* Whether a delivery that is still under way, or is number `since` or later, may land in the transfer's memory. */
static bool may_be_delivered_to(const struct transfer *transfer, uint64_t since)
{
    uintptr_t start = (uintptr_t)transfer->base + transfer->box.offset;
    uintptr_t end = (uintptr_t)transfer->base + box_end(&transfer->box);
    lock_acquire(&deliveries_lock);
    uint64_t count = delivery_count, oldest = count > MAX_DELIVERIES ? count - MAX_DELIVERIES : 0;
    bool found = since < oldest || !stamp_is_complete(lost_delivery);
    for (uint64_t i = oldest; !found && i < count; i++) {
        const struct delivery *delivery = &deliveries[i % MAX_DELIVERIES];
        found = delivery->start < end && start < delivery->end && (i >= since || !stamp_is_complete(delivery->stamp));
    }
    lock_release(&deliveries_lock);
    return found;
}

void transfer_watch_source(struct transfer *transfer)
{
    transfer->deliveries_before = delivery_count;
    transfer->has_checksum = !may_be_delivered_to(transfer, transfer->deliveries_before) &&
                             checksum_box(transfer->base, &transfer->box, &transfer->checksum);
}

bool transfer_examine(struct transfer *transfer, const struct caller *caller)
{
    if (transfer->kind == TRANSFER_READ_MAPPING) {
        mapping_take_checksum(transfer->mapped, transfer->stamp);
        return true;
    }
    if (in_doubt(DOUBT_ORDER))
        return true;
    transfer->fate = lifetime_fate(&transfer->lifetime, caller, &transfer->freed_at);
    if (transfer->fate != FATE_ALIVE_OR_UNKNOWN || !transfer->has_checksum)
        return transfer->fate == FATE_ALIVE_OR_UNKNOWN;

    uint64_t checksum = 0;
    if (!checksum_box(transfer->base, &transfer->box, &checksum)) {
        transfer->fate = FATE_FREED;
        return false;
    }
    return checksum == transfer->checksum || may_be_delivered_to(transfer, transfer->deliveries_before);
}

void transfers_free(struct transfer *list)
{
    for (struct transfer *next; list; list = next) {
        next = list->next;
        object_unhold((struct object *)list->mapped);
        free(list);
    }
}
