/* Interns named copies of sites, so that naming objects in a loop takes no more memory than their names do. */
#include "host/stack/named_site.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/lock.h"
#include "host/stack/point.h"

#include <string.h>

enum { BUCKET_BITS = 12 };

static struct site *buckets[1 << BUCKET_BITS];
static struct lock lock;

const struct site *site_with_result_name(const struct site *site, const char *name)
{
    size_t size = site->depth * sizeof(struct point *);
    struct site **bucket = &buckets[hash_bytes(site->points, size, (uintptr_t)name) >> (64 - BUCKET_BITS)];
    lock_acquire(&lock);
    struct site *named = *bucket;
    while (named && (named->result_name != name || named->depth != site->depth ||
                     memcmp(named->points, site->points, size) != 0))
        named = named->next;
    if (!named && (named = allocate(1, sizeof *named + size))) {
        named->result_name = name;
        named->depth = site->depth;
        memcpy(named->points, site->points, size);
        named->next = *bucket;
        *bucket = named;
    }
    lock_release(&lock);
    return named ? named : site;
}
