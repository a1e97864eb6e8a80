#pragma once

#include "base/text.h"
#include "report/location.h"

/* Adds the line of source at `location`, cut short if it is very long. Adds nothing if it cannot be read. */
void source_line_read(struct text *line, const struct location *location);
