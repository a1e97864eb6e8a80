/* The bytes that a transfer touches: `slices` of `rows` of `width` bytes, starting at `offset`. */
#pragma once

#include "base/sizes.h"

#include <stdbool.h>
#include <stddef.h>

struct box {
    size_t offset, width, rows, slices;
    size_t row_pitch, slice_pitch; /* unused when there is one row, or one slice */
};

static inline struct box box_of_range(size_t offset, size_t size)
{
    return (struct box){.offset = offset, .width = size, .rows = 1, .slices = 1};
}

static inline bool box_is_empty(const struct box *box)
{
    return !box->width || !box->rows || !box->slices;
}

static inline bool box_is_range(const struct box *box)
{
    return box->rows == 1 && box->slices == 1;
}

/* The same bytes by their addresses. */
struct box box_at(const void *base, struct box box);

/* From the arguments of clEnqueue*Rect, where a pitch of zero means tightly packed. */
struct box box_of_rectangle(const size_t origin[3], const size_t region[3], size_t row_pitch, size_t slice_pitch);

size_t box_end_of_rows(const struct box *box);

/* One past the last byte, or SIZE_MAX if that does not fit. */
static inline size_t box_end(const struct box *box)
{
    return box_is_range(box) ? size_add(box->offset, box->width) : box_end_of_rows(box);
}

/* Whether the two share a byte. Exact, also for interleaved rows. */
bool boxes_overlap(const struct box *a, const struct box *b);

/* True only if `outer` has every byte of `inner`. May miss that when both have gaps. */
bool box_covers(const struct box *outer, const struct box *inner);
