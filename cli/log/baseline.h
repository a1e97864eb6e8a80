/* Generates suppressions, so that an old code base can start clean. */
#pragma once

#include "log/findings.h"

/* Adds a suppression for each finding to a file, keeping what it has. Says what it did, or why it could not. */
bool baseline_write(const struct findings *findings, const char *path);
