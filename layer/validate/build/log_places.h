/* Turns the places in a build log, which name a temporary file or none, into places in the user's files. */
#pragma once

#include "call/finding.h"
#include "source/origin/text_origin.h"

/* Adds a note at each of the first errors, and then the log with its places rewritten. */
void note_build_log(struct finding *finding, const char *log, const struct text_origin *origin);
