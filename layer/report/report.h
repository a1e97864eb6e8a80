/* What the rest of the layer needs from the output. Everything here is thread-safe and keeps errno. */
#pragma once

#include "base/macros.h"
#include "report/diagnostic.h"

/* Reads the options and the suppressions. Called once, before anything else. */
void report_start(void);

/* Writes the closing summary. Called once, from the layer's destructor. */
void report_finish(void);

/* A message about the layer itself, such as a check that had to be turned off. Needs no heap. */
PRINTF_LIKE(1) void report_notice(const char *format, ...);

/* Counts an allocation that got no guard zones, for the summary. */
void report_count_unguarded(void);

/* The host checks had to skip a call from `module`. `focal run` says once how to get them; the layer prints nothing. */
void report_missing_debug_information(const char *module);

/* For call/finding.c. */
bool report_is_suppressed(const struct diagnostic *diagnostic);

/* Adds the source line and the process, and writes it. Then stops in the debugger or aborts, if the options say so. */
void report_diagnostic(const struct diagnostic *diagnostic);
