/* Finds what compiles, but is nearly always a bug. Each warning is a record `diagnostic` with clang's name for its kind
 * as the flag. A record without a flag is a note on the one before. */
#pragma once

#include "parse/location.h"

/* For a unit without errors. */
void write_warnings(struct text *out, const struct unit *unit);

void write_diagnostic(struct text *out, bool is_error, const char *flag, const char *message,
                      struct source_location location);

/* The parts of write_warnings(). */

struct live_call {
    CXCursor call, function; /* the latter is a definition */
    bool result_is_used;
};

/* The code that some kernel may run. */
struct live_code {
    bool *has_offset; /* for each byte of the unit's text */
    LIST(struct live_call) calls;
    cursor_list tests; /* binary operators, and calls of built-in functions */
};

struct live_code find_live_code(const struct unit *unit);

void write_clang_warnings(struct text *out, const struct unit *unit, const struct live_code *live);
void write_nan_tests(struct text *out, const struct unit *unit, const struct live_code *live, const char *option);
void write_redefinitions(struct text *out, const struct unit *unit);

/* Of one kind. A generated source may repeat a mistake without end. */
enum { MOST_WARNINGS = 32 };
