/* The lines of the JSON log, which docs/ci.md describes. */
#pragma once

#include "base/text.h"
#include "report/diagnostic.h"

#include <inttypes.h>

#define JSON_LINE_START "{\"schema\":1"
#define JSON_ID_FORMAT "\"id\":\"%016" PRIx64 "\""

void json_format_diagnostic(struct text *line, const struct diagnostic *diagnostic);

/* Starts a line that is not a finding. The caller adds its members, then "}\n". */
void json_format_event(struct text *line, const char *event);

/* Adds `,"key":"value"`, unless `value` is NULL. */
void json_format_member(struct text *line, const char *key, const char *value);
