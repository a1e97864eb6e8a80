/* From the preprocessed text back to what the user wrote. */
#pragma once

#include "objects/source_location.h"
#include "parse/syntax.h"

/* What comes from the body of a macro is located at the macro's use. */
struct source_location locate_span(const struct unit *unit, struct span span);
struct source_location locate(const struct unit *unit, CXCursor cursor);

/* The layer reads it with read_location(). */
void write_location(struct text *out, struct source_location location);
