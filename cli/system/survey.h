/* What is installed, found without letting a broken driver take the command down. */
#pragma once

#include <jansson.h>

/* {"platforms": [...], "drivers": [{"file", "library", "platforms": [names]}]}. Any object, the outer one included,
 * may have a "problem". */
json_t *survey_system(void);

/* Only {"platforms": [...]} or a "problem", as a program would find them. */
json_t *survey_platforms(void);
