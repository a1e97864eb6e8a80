/* What this process has found, for the lines at its end. */
#pragma once

#include "report/rules/rules.h"

void summary_count_finding(enum severity severity);

/* Writes nothing if there is nothing to say, or if it has been written already. */
void summary_write(int exit_status);
