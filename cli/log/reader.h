/* Reads JSON logs. */
#pragma once

#include "log/findings.h"
#include "report/config/problem_printer.h"

#include <stdio.h>

/* Adds a JSON log to `findings`. A bad line gets a message and is skipped. Returns false if it is no log at all. */
bool log_read(struct findings *findings, FILE *stream, const char *name, problem_printer *print_problem);

/* The same for a file, or "-" for stdin. */
bool log_read_file(struct findings *findings, const char *path, problem_printer *print_problem);
