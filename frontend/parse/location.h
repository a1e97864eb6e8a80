/* From the preprocessed text back to what the user wrote. */
#pragma once

#include "objects/source_location.h"
#include "parse/syntax.h"

/* What comes from the body of a macro is located at the macro's use. */
struct source_location locate_span(const struct unit *unit, struct span span);
struct source_location locate(const struct unit *unit, CXCursor cursor);

/* The token at a place that the preprocessor names. Returns where it is in the file's text, or NULL. */
const char *locate_original(const struct unit *unit, const char *name, unsigned line, unsigned column,
                            struct source_location *location);

/* The layer reads it with read_location(). */
void write_location(struct text *out, struct source_location location);
