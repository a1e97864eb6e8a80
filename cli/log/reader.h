/* Reads JSON logs. */
#pragma once

#include "log/findings.h"
#include "report/config/complaint.h"

#include <stdio.h>

/* Adds a JSON log to `findings`. A bad line gets a complaint and is skipped. Returns false if it is no log at all. */
bool log_read(struct findings *findings, FILE *stream, const char *name, complaint *complain);

/* The same for a file, or "-" for stdin. */
bool log_read_file(struct findings *findings, const char *path, complaint *complain);
