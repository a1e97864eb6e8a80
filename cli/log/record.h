/* Reads a line of a log back into a finding. */
#pragma once

#include "log/pool.h"
#include "report/diagnostic.h"

#include <jansson.h>

/* A diagnostic together with its stack. Do not copy it. */
struct whole_diagnostic {
    struct diagnostic diagnostic;
    struct location stack[MAX_STACK_DEPTH];
};

/* The reverse of json_format_diagnostic(). Strings and notes go to `pool`. Returns what is wrong, or NULL. */
const char *record_to_diagnostic(const json_t *record, struct pool *pool, struct whole_diagnostic *whole);

struct process record_to_process(const json_t *record, struct pool *pool);

/* The pool's copy of a location from record_to_diagnostic(). */
const struct location *pool_location(struct pool *pool, const struct location *location);
