/* Comparing and joining the regions that commands touch. */
#include "base/region.h"

bool regions_certainly_meet(const struct region *a, const struct region *b)
{
    struct box first = region_certain_box(a), second = region_certain_box(b);
    return boxes_overlap(&first, &second) || (a->certain.happens && box_covers(&second, &a->box)) ||
           (b->certain.happens && box_covers(&first, &b->box));
}

static struct box range_around(const struct box *a, const struct box *b)
{
    size_t start = size_min(a->offset, b->offset);
    return box_of_range(start, size_max(box_end(a), box_end(b)) - start);
}

/* The bytes between the two; 0 if their extents overlap or adjoin. */
static size_t distance(const struct box *a, const struct box *b)
{
    size_t start = size_max(a->offset, b->offset), end = size_min(box_end(a), box_end(b));
    return start > end ? start - end : 0;
}

/* For two rectangles of one pitch, such as the neighbours in a stencil: the rectangle around both. */
static bool rectangle_around(const struct box *a, const struct box *b, struct box *around)
{
    size_t pitch = a->row_pitch;
    if (a->slices > 1 || b->slices > 1 || a->rows == 1 || b->rows == 1 || pitch != b->row_pitch)
        return false;
    size_t left = size_min(a->offset % pitch, b->offset % pitch);
    size_t right = size_max(a->offset % pitch + a->width, b->offset % pitch + b->width);
    size_t top = size_min(a->offset / pitch, b->offset / pitch);
    size_t bottom = size_max(a->offset / pitch + a->rows, b->offset / pitch + b->rows);
    *around = (struct box){top * pitch + left, right - left, bottom - top, 1, pitch, 0};
    return right - left < pitch;
}

static struct box box_around(const struct box *a, const struct box *b)
{
    struct box around;
    if (box_covers(a, b))
        return *a;
    return box_covers(b, a) ? *b : rectangle_around(a, b, &around) ? around : range_around(a, b);
}

/* As much as one range can say of what is certain. */
static struct box certain_range(const struct region *region)
{
    struct box box = region_certain_box(region);
    return box_of_range(box.offset, box.width);
}

static struct region join(const struct region *a, const struct region *b)
{
    struct box x = certain_range(a), y = certain_range(b);
    struct box range = x.width && y.width && !distance(&x, &y) ? range_around(&x, &y) : x.width >= y.width ? x : y;
    struct box box = box_around(&a->box, &b->box);
    bool is_exact = box_covers(&range, &box) || (a->certain.is_exact && box_covers(&a->box, &box)) ||
                    (b->certain.is_exact && box_covers(&b->box, &box));
    return (struct region){box, {range.offset, range.width, is_exact, a->certain.happens || b->certain.happens}};
}

static size_t bytes_in(const struct box *box)
{
    return size_multiply(box->width, size_multiply(box->rows, box->slices));
}

/* How many bytes that neither touches are taken in by joining them. */
static size_t waste(const struct box *a, const struct box *b)
{
    struct box around = box_around(a, b);
    size_t apart = size_add(bytes_in(a), bytes_in(b));
    return bytes_in(&around) > apart ? bytes_in(&around) - apart : 0;
}

size_t regions_add(struct region *list, size_t count, size_t capacity, struct region added)
{
    size_t nearest = 0, least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t wasted = waste(&list[i].box, &added.box);
        if (wasted < least) {
            nearest = i;
            least = wasted;
        }
    }
    if (least && count < capacity) {
        list[count] = added;
        return count + 1;
    }
    struct region joined = join(&list[nearest], &added);
    list[nearest] = list[count - 1];
    return regions_add(list, count - 1, capacity, joined);
}
