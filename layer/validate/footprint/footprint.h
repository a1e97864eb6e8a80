/* The bytes that one launch of a kernel touches, worked out from its body, its work sizes and its arguments. */
#pragma once

#include "base/region.h"
#include "objects/footprint_cache.h"
#include "validate/footprint/witness.h"

enum { MAX_FOOTPRINT_INPUTS = 256 };

/* The offsets from a pointer at which its memory starts and ends. */
#define UNKNOWN_EXTENT ((struct interval){INT64_MIN, INT64_MAX})

/* All that a footprint depends on. A stored key ends after `count` intervals. */
struct footprint_key {
    struct work_sizes sizes;
    size_t count;
    struct interval
        intervals[MAX_FOOTPRINT_INPUTS]; /* the extent of each parameter, and then the value of each input */
};

static inline size_t footprint_key_size(const struct footprint_key *key)
{
    return offsetof(struct footprint_key, intervals) + key->count * sizeof *key->intervals;
}

/* Reading or writing through one parameter. */
struct traffic {
    const struct region *regions; /* within the memory object; of any size if its extent is not known */
    size_t count;
    const struct body_access *certain; /* one that some work-item makes, or NULL */
};

struct parameter_footprint {
    struct traffic reads, writes;
    struct box first_writes; /* a range around the writes that do not follow a read of the same bytes */
    bool writes_stay_inside;
    bool keeps_items_apart;        /* no two work-items touch the same byte through it */
    _Atomic uint64_t cleared_gaps; /* a hash of written ranges, between which no read was found */
};

struct footprint {
    struct cached_footprint cached;
    const struct kernel_body *body;
    const struct footprint_key *key;
    struct witness outside; /* an access that leaves its object; a write if there is one */
    bool stays_inside;      /* it is proven that none does */
    struct parameter_footprint parameters[];
};

/* Adds the work that it did to `work`. The result is one allocation with one holder, or NULL without memory. */
struct footprint *footprint_compute(const struct kernel_body *body, const struct footprint_key *key, int64_t *work);

/* The offsets at which an object, which may be a parameter or an array, starts and ends. */
struct interval footprint_extent(const struct footprint *footprint, uint32_t object);

/* Looks for a certain read through a parameter that lies wholly in this range of its memory object. */
bool footprint_find_read(const struct footprint *footprint, uint32_t parameter, size_t start, size_t end,
                         struct witness *witness);
