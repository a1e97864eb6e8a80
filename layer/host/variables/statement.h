/* The source text around a call. Debug information says where a variable would be, not whether it is there now: a
 * temporary may have its slot, and a pointer may be stale. What the statement names tells the difference.
 * For libdw tasks only. */
#pragma once

#include "host/variables/source_file.h"
#include "report/location.h"

struct statement {
    const struct source_file *file; /* NULL if it cannot be read */
    unsigned first_line, last_line;
    const char *start, *end; /* of those lines */
    bool fortran;
};

/* Valid until another is read. */
struct statement read_statement(const struct location *place);

/* Whether the statement uses the name, other than to assign to it. */
bool statement_uses(const struct statement *statement, const char *name);

/* Whether the statement uses a variable, or an earlier line may have taken its address. */
bool may_have_address(const struct statement *statement, const char *name, unsigned declared_at, bool is_aggregate);

/* Whether another line of the function makes the same call with a compound literal. An optimiser may merge the two
 * calls, and give the literal, which no debug information describes, a variable's slot. */
bool call_is_repeated_with_literal(const struct statement *statement);
