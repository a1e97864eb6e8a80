#pragma once

#include "base/macros.h"

/* How a parser tells the user about bad input: one line, without a full stop. */
typedef PRINTF_LIKE(1) void complaint(const char *format, ...);
