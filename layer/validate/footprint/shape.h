/* The shape of one access over all work-items and iterations: a range, or rows and slices with gaps between them. */
#pragma once

#include "base/box.h"
#include "validate/footprint/strides.h"

struct shape {
    struct interval offsets; /* of the first byte of the access */
    struct box box;          /* what it may touch, counted from the lowest offset */
    bool is_exact;           /* it touches all of the box */
};

/* Returns false if no work-item makes the access, and otherwise adds it to `strides`. */
bool find_shape(struct solver *solver, const struct body_access *access, struct shape *shape, struct strides *strides);
