/* The callback through which a parser reports bad input. */
#pragma once

#include "base/macros.h"

/* It gets one line, without a full stop. */
typedef PRINTF_LIKE(1) void problem_printer(const char *format, ...);
