/* The source text around a call. Debug information says where a variable would be, not whether it is there now: a
 * temporary may have its slot, and a pointer may be stale. What the program says at that place tells the difference. */
#pragma once

#include "report/location.h"

#include <stdbool.h>
#include <stddef.h>

struct statement {
    char *source;            /* the whole file; NULL if it cannot be read */
    const char *start, *end; /* of the statement's lines */
    bool fortran;
};

/* For libdw tasks only. Free its `source`. */
struct statement read_statement(const struct location *place);

/* Whether the statement uses the name, other than to assign to it. */
bool statement_uses(const struct statement *statement, const char *name);

/* Whether the statement uses a variable, or an earlier line may have taken its address. */
bool may_have_address(const struct statement *statement, const char *name, unsigned declared_at, bool is_aggregate);

/* Whether the same function makes the same call with a compound literal, which no debug information describes. */
bool call_is_repeated_with_literal(const struct statement *statement);
