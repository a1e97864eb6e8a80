/* The parts that findings about a kernel's accesses have in common. */
#pragma once

#include "call/finding.h"
#include "call/names.h"
#include "objects/signature.h"
#include "validate/footprint/witness.h"

/* A note at the access's line in the kernel. */
PRINTF_LIKE(4)
void relate_access(struct finding *finding, const struct signature *signature, const struct body_access *access,
                   const char *format, ...);

/* "work-item 7", or "work-item (7, 3)". */
struct name witness_name(const struct witness *witness, int64_t dimensions);

static inline const char *access_verb(const struct body_access *access)
{
    return access->is_write ? "writes" : "reads";
}

/* How to keep the extra work-items of a launch from their accesses, to follow "and". */
const char *advice_for_extra_items(const struct signature *signature);
