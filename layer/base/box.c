#include "base/box.h"

#include <string.h>

/* Gaps make the exact answer a walk over rows. Past this many, as with absurd sizes, the answer is "no". */
enum { MAX_ROWS_COMPARED = 1 << 22 };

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

static bool range_touches_box(size_t start, size_t end, const struct box *box)
{
    size_t slice_length = (box->rows - 1) * box->row_pitch + box->width;
    size_t slice = first_piece_after(start, box->offset, slice_length, box->slice_pitch, box->slices);
    if (slice >= box->slices)
        return false;
    size_t base = box->offset + slice * box->slice_pitch;
    size_t row = first_piece_after(start, base, box->width, box->row_pitch, box->rows);
    return row < box->rows && base + row * box->row_pitch < end;
}

bool boxes_overlap(const struct box *a, const struct box *b)
{
    size_t a_end = box_end(a), b_end = box_end(b);
    if (box_is_empty(a) || box_is_empty(b) || a_end <= b->offset || b_end <= a->offset)
        return false;
    if (box_is_range(a) && box_is_range(b))
        return true;

    bool a_is_simpler = size_multiply(a->rows, a->slices) <= size_multiply(b->rows, b->slices);
    const struct box *walked = a_is_simpler ? a : b, *other = a_is_simpler ? b : a;
    if (a_end == SIZE_MAX || b_end == SIZE_MAX || size_multiply(walked->rows, walked->slices) > MAX_ROWS_COMPARED)
        return false;
    for (size_t slice = 0; slice < walked->slices; slice++) {
        for (size_t row = 0; row < walked->rows; row++) {
            size_t start = walked->offset + slice * walked->slice_pitch + row * walked->row_pitch;
            if (range_touches_box(start, start + walked->width, other))
                return true;
        }
    }
    return false;
}

bool box_covers(const struct box *outer, const struct box *inner)
{
    if (box_is_range(outer))
        return outer->offset <= inner->offset && box_end(inner) <= box_end(outer);
    return memcmp(outer, inner, sizeof *outer) == 0;
}
