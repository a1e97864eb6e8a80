/* Where text and JSON go. Each piece is one write, and needs no heap. */
#pragma once

#include "report/output/text_format.h"

/* Opens the logs that the options name. Until then, text goes to stderr. */
void output_open(void);

struct text_style output_style(void);

/* Returns false if it went neither to log_path nor to the stderr of `focal run`. */
bool output_text(const char *text, size_t length);

void output_json(const char *line, size_t length);

/* Notes in json_path that findings may be missing. Takes no lock. */
void output_loss(const char *reason);

/* Whether there is a `focal run` whose log can be written. */
bool output_reaches_focal_run(void);
