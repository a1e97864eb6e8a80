/* Bytes that a command may touch, and those among them that it certainly does. */
#pragma once

#include "base/box.h"

/* What is certain about a box. */
struct certainty {
    size_t offset, size; /* a range in it that is touched, which may be empty */
    bool is_exact;       /* all of it is touched */
    bool happens;        /* some of it is, even if no byte can be named */
};

#define ALL_CERTAIN ((struct certainty){.is_exact = true, .happens = true})

struct region {
    struct box box;
    struct certainty certain;
};

static inline struct box region_certain_box(const struct region *region)
{
    return region->certain.is_exact ? region->box : box_of_range(region->certain.offset, region->certain.size);
}

static inline struct region region_moved(struct region region, size_t distance)
{
    region.box.offset += distance;
    region.certain.offset += distance;
    return region;
}

bool regions_certainly_meet(const struct region *a, const struct region *b);

/* Adds to a list, and returns its new length. Regions that overlap or adjoin are joined, and if the list is full the
 * new one is joined with the nearest. */
size_t regions_add(struct region *list, size_t count, size_t capacity, struct region added);
