/* What this process has found, for the lines at its end. */
#pragma once

#include "report/diagnostic.h"

void summary_count_finding(enum severity severity);

/* Has only the counts of findings, repeats and suppressed findings. */
struct totals summary_so_far(void);

/* Writes nothing if there is nothing to say, or if it has been written already. */
void summary_write(int exit_status);
