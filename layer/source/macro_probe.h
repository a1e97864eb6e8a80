/* Finds out which macros a driver's compiler defines, by having it build kernels whose names spell the answers. Nothing
 * is run. */
#pragma once

#include "objects/context.h"
#include "source/protocol.h"

struct macro_question {
    const char *name; /* an identifier */
    bool needs_value;
    enum macro_state state;
    uint64_t value;
};

/* Fills in `state` and `value`. False if the driver did not answer. */
bool probe_macros(const struct context *context, const struct device *device, const char *build_options,
                  struct macro_question *questions, size_t count);
