/* Brings the inputs from the kernel's further parameters, or from the table, into the context. */
#pragma once

#include "rewrite/rewriter.h"

struct input_code {
    const char *parameters, *statements;
    uint32_t spilled_count;
};

/* Puts `rewriter->inputs` in the order of the contract, and adds the members that use_input() has named. */
struct input_code place_inputs(struct rewriter *rewriter);
