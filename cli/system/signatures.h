/* The kernels of a source file and their parameters, for `focal kernels`. */
#pragma once

#include <jansson.h>

struct compilation {
    const char *source, *options;
    unsigned device; /* as `focal devices` numbers them */
};

/* Builds the source. Returns {"device", "kernels": [...]}, or a "problem" and perhaps a "log". */
json_t *describe_kernels(const struct compilation *compilation);
