/* Gets a kernel's twin from the front end, or from the cache. */
#pragma once

#include "objects/program.h"
#include "source/twin_contract.h"

/* Blocks. Returns NULL, or the reason for none as a lasting string. `blob`, which must be empty, gets what
 * twin_contract.h describes, unchecked. `*translation` gets a reference to the original's, or NULL. */
const char *twin_fetch(struct program *program, const struct device *device, const char *kernel,
                       const struct twin_wishes *wishes, struct text *blob, struct translation **translation);
