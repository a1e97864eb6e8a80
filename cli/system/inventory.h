/* What is installed, found without letting a broken driver take the command down. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* {"platforms": [...], "drivers": [{"file", "library", "platforms": [names]}]}. Any object, the outer one included,
 * may have a "problem". */
json_t *list_platforms_and_drivers(bool with_formats);

/* Only {"platforms": [...]} or a "problem", as a program would find them. */
json_t *list_platforms_in_isolation(void);
