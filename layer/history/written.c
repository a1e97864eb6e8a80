/* Keeps the written ranges of buffers that are written in part. */
#include "history/written.h"

#include "objects/attachment.h"

#include <string.h>

struct written_parts {
    struct attachment attachment;
    struct written_ranges written; /* under the root's lock */
};

static const struct attachment_kind parts_kind = {.size = sizeof(struct written_parts)};

static void replace_ranges(struct written_ranges *written, size_t first, size_t end, struct byte_range range)
{
    memmove(&written->ranges[first + 1], &written->ranges[end], (written->count - end) * sizeof range);
    written->ranges[first] = range;
    written->count = written->count + first + 1 - end;
}

void ranges_add(struct written_ranges *written, size_t start, size_t end)
{
    struct byte_range *ranges = written->ranges, joined = {start, end};
    size_t first = 0, last;
    if (start >= end)
        return;
    while (first < written->count && ranges[first].end < start)
        first++;
    for (last = first; last < written->count && ranges[last].start <= end; last++)
        joined = (struct byte_range){size_min(joined.start, ranges[last].start), size_max(end, ranges[last].end)};
    replace_ranges(written, first, last, joined);
    if (written->count <= MAX_WRITTEN_RANGES)
        return;
    size_t best = 0;
    for (size_t i = 1; i + 1 < written->count; i++)
        best = ranges[i + 1].start - ranges[i].end < ranges[best + 1].start - ranges[best].end ? i : best;
    replace_ranges(written, best, best + 2, (struct byte_range){ranges[best].start, ranges[best + 1].end});
}

void written_add(struct memory *root, size_t start, size_t end)
{
    bool is_whole = root->image || (!start && end >= root->size);
    struct written_parts *parts = is_whole ? NULL : attachment_get(&root->object, &parts_kind);
    if (parts) {
        lock_acquire(&root->object.lock);
        ranges_add(&parts->written, start, end);
        is_whole = parts->written.count && !parts->written.ranges->start && parts->written.ranges->end >= root->size;
        lock_release(&root->object.lock);
    }
    if (is_whole || !parts)
        STORE(root->is_written, true);
}

bool is_partly_written(const struct memory *root)
{
    return attachment_find(&root->object, &parts_kind);
}

struct written_ranges written_ranges_of(struct memory *root)
{
    const struct written_parts *parts = attachment_find(&root->object, &parts_kind);
    if (!parts)
        return (struct written_ranges){0};
    lock_acquire(&root->object.lock);
    struct written_ranges written = parts->written;
    lock_release(&root->object.lock);
    return written;
}
