/* What the rest of the layer needs from the output. Everything here is thread-safe and keeps errno. */
#pragma once

#include "base/macros.h"
#include "report/diagnostic.h"

/* Reads the options and the suppressions. Called once, before anything else. */
void report_start(void);

/* Writes the closing summary. Called once, as the process exits with this status. */
void report_finish(int exit_status);

/* A message about the layer itself. Needs no heap. For a check that is left out, see report/unchecked.h. */
PRINTF_LIKE(1) void report_notice(const char *format, ...);

/* Findings may have been lost, so `focal run` and `focal report --fail-on` will fail. `reason` is a literal without
 * quotes or backslashes that completes "findings may be missing: ". Needs no heap and takes no lock. */
void report_loss(const char *reason);

/* Counts an allocation that got no guard zones, for the summary. */
void report_count_unguarded(void);

/* The host checks had to skip a call from `module`. `focal run` says once how to get them; the layer prints nothing. */
void report_missing_debug_information(const char *module);

/* For call/finding.c. The second needs the source line only if the first says so. */
bool report_suppresses_by_source(void);
bool report_is_suppressed(const struct diagnostic *diagnostic);

/* Adds the process, and writes it. Then stops in the debugger or aborts, if the options say so. */
void report_diagnostic(const struct diagnostic *diagnostic);
