/* Objects that were never released. */
#pragma once

/* At exit, after the application's own destructors. */
void report_leaks(void);
