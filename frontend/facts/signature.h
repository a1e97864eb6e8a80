/* The parameters of kernels, and the layouts of their types. */
#pragma once

#include "parse/syntax.h"

/* Each type is written to `out` once, after those that it holds, and is then known by its number. */
struct type_table {
    const struct unit *unit;
    struct text *out;
    LIST(CXType) types;
};

void write_parameters(struct text *out, struct type_table *table, CXCursor kernel);
