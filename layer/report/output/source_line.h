/* The line of source that a finding shows. A very long one is cut to the part around its column, with "..." for the
 * rest. */
#pragma once

#include "base/text.h"
#include "report/location.h"

/* Adds the line from the location's file, or nothing if that cannot be read. */
void source_line_read(struct text *line, const struct location *location);

/* The same, but from the place's own text if it has any. */
void source_line_of_place(struct text *line, const struct code_place *place);

/* Where in such a line the location's column is, counting from 0. */
size_t source_line_position(const struct location *location);
