/* Where boxes end, and whether they share bytes. */
#include "base/box.h"

#include <string.h>

/* Pitches without a common divisor make the exact answer a walk over rows. Past this many, the answer is "no". */
enum { MAX_PIECES_COMPARED = 1 << 22 };

/* Joins rows and slices that have no gap between them. */
static struct box simplified(struct box box)
{
    if (box.slices > 1 && box.rows == 1) {
        box = (struct box){box.offset, box.width, box.slices, 1, box.slice_pitch, 0};
    } else if (box.slices > 1 && box.slice_pitch == size_multiply(box.rows, box.row_pitch)) {
        box = (struct box){box.offset, box.width, size_multiply(box.rows, box.slices), 1, box.row_pitch, 0};
    }
    if (box.slices == 1 && (box.rows == 1 || box.row_pitch == box.width))
        return box_of_range(box.offset, size_multiply(box.width, box.rows));
    return box;
}

struct box box_at(const void *base, struct box box)
{
    box.offset = size_add(box.offset, (uintptr_t)base);
    return box;
}

struct box box_of_rectangle(const size_t origin[3], const size_t region[3], size_t row_pitch, size_t slice_pitch)
{
    row_pitch = row_pitch ? row_pitch : region[0];
    slice_pitch = slice_pitch ? slice_pitch : size_multiply(region[1], row_pitch);
    size_t skipped = size_add(size_multiply(origin[2], slice_pitch), size_multiply(origin[1], row_pitch));
    return simplified(
        (struct box){size_add(skipped, origin[0]), region[0], region[1], region[2], row_pitch, slice_pitch});
}

size_t box_end_of_rows(const struct box *box)
{
    if (box_is_empty(box))
        return box->offset;
    size_t last_row =
        size_add(size_multiply(box->slices - 1, box->slice_pitch), size_multiply(box->rows - 1, box->row_pitch));
    return size_add(size_add(box->offset, last_row), box->width);
}

/* Of `count` pieces of `length` bytes, `pitch` apart from `base`: the index of the first that ends after `start`. */
static size_t first_piece_after(size_t start, size_t base, size_t length, size_t pitch, size_t count)
{
    if (start < base + length)
        return 0;
    return count > 1 && pitch ? (start - base - length) / pitch + 1 : count;
}

/* A box as the slices that it consists of, or else as its rows. */
struct pieces {
    struct box first;
    size_t count, pitch, length;
};

static struct pieces pieces_of(const struct box *box)
{
    struct pieces pieces = {*box, box->slices, box->slice_pitch, 0};
    pieces.first.slices = 1;
    if (box->slices == 1)
        pieces = (struct pieces){box_of_range(box->offset, box->width), box->rows, box->row_pitch, 0};
    pieces.length = box_end(&pieces.first) - box->offset;
    return pieces;
}

static size_t outer_pitch(const struct box *box)
{
    return box->slices > 1 ? box->slice_pitch : box->rows > 1 ? box->row_pitch : 0;
}

static size_t greatest_common_divisor(size_t a, size_t b)
{
    return !b || a == b ? a : greatest_common_divisor(b, a % b);
}

static bool overlap(const struct box *a, const struct box *b, size_t *budget)
{
    if (outer_pitch(a) < outer_pitch(b))
        return overlap(b, a, budget);
    size_t b_end = box_end(b), b_pitch = outer_pitch(b);
    if (!outer_pitch(a))
        return a->offset < b_end && b->offset < box_end(a);

    /* Both repeat, so after one common period the pieces of `a` meet nothing new. The first may stick out of `b`. */
    struct pieces pieces = pieces_of(a);
    size_t period = b_pitch ? b_pitch / greatest_common_divisor(pieces.pitch, b_pitch) : 1;
    size_t first = first_piece_after(b->offset, a->offset, pieces.length, pieces.pitch, pieces.count);
    struct box piece = pieces.first;
    for (size_t i = first; i < pieces.count && i - first <= period && *budget; i++) {
        --*budget;
        piece.offset = a->offset + i * pieces.pitch;
        if (piece.offset >= b_end)
            break;
        if (overlap(&piece, b, budget))
            return true;
    }
    return false;
}

bool boxes_overlap(const struct box *a, const struct box *b)
{
    size_t a_end = box_end(a), b_end = box_end(b), budget = MAX_PIECES_COMPARED;
    if (box_is_empty(a) || box_is_empty(b) || a_end <= b->offset || b_end <= a->offset)
        return false;
    if (box_is_range(a) && box_is_range(b))
        return true;
    return a_end != SIZE_MAX && b_end != SIZE_MAX && overlap(a, b, &budget);
}

bool box_covers(const struct box *outer, const struct box *inner)
{
    if (box_is_range(outer))
        return outer->offset <= inner->offset && box_end(inner) <= box_end(outer);
    return memcmp(outer, inner, sizeof *outer) == 0;
}
