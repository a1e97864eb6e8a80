/* Finds a work-item that certainly makes an access, or proves that there is none. Only such a witness may accuse. */
#pragma once

#include "validate/footprint/solver.h"

struct witness {
    const struct body_access *access; /* NULL for none */
    int64_t offset;                   /* from the object's pointer */
    bool has_offset;                  /* which it may lack if any offset will do */
    int64_t work_item[3];
};

enum answer { ANSWER_NEVER, ANSWER_UNSURE, ANSWER_CERTAINLY };

enum preference { PREFER_LOW, PREFER_HIGH };

/* Whether the access is made at one of these offsets. The witness tends towards the preferred end of them. */
enum answer find_witness(struct solver *solver, const struct body_access *access, struct interval offsets,
                         enum preference preference, struct witness *witness);
