/* A sorted array of ranges, searched by bisection. */
#include "base/range_index.h"

#include "base/allocate.h"

bool range_index_add(struct range_index *index, uint64_t start, uint64_t end, size_t number)
{
    struct indexed_range *ranges = reserve(index->ranges, &index->capacity, index->count + 1, sizeof *ranges);
    if (!ranges)
        return false;
    ranges[index->count++] = (struct indexed_range){start, end, number, 0};
    index->ranges = ranges;
    return true;
}

static int compare(const void *left, const void *right)
{
    const struct indexed_range *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->number < b->number) - (a->number > b->number);
}

void range_index_sort(struct range_index *index)
{
    if (index->count)
        qsort(index->ranges, index->count, sizeof *index->ranges, compare);
    uint64_t highest_end = 0;
    for (size_t i = 0; i < index->count; i++) {
        if (index->ranges[i].end > highest_end)
            highest_end = index->ranges[i].end;
        index->ranges[i].highest_end = highest_end;
    }
}

static size_t count_starts_up_to(const struct range_index *index, uint64_t key)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (index->ranges[middle].start <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct indexed_range *range_index_next(const struct range_index *index, uint64_t key,
                                             const struct indexed_range *previous)
{
    size_t i = previous ? (size_t)(previous - index->ranges) : count_starts_up_to(index, key);
    while (i-- > 0 && index->ranges[i].highest_end > key) {
        if (index->ranges[i].end > key)
            return &index->ranges[i];
    }
    return NULL;
}
