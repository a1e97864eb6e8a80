#pragma once

#include "report/diagnostic.h"

#include <jansson.h>

/* The reverse of json_format_diagnostic(). The strings belong to `record`. Returns what is wrong, or NULL. */
const char *record_to_diagnostic(const json_t *record, struct diagnostic *diagnostic);
void record_free_diagnostic(struct diagnostic *diagnostic);
