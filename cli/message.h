/* What the command itself has to say, and strings to say it with. Running out of memory ends the command. */
#pragma once

#include "base/text.h"

#include <stdio.h>

/* One line on stderr, with any bytes made harmless. */
PRINTF_LIKE(1) void say(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void fail(int status, const char *format, ...);

/* A problem_printer for input whose problems are reported elsewhere. */
PRINTF_LIKE(1) void say_nothing(const char *format, ...);

/* One line on stdout, with any bytes made harmless. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* Writes `text` in one piece, and frees it. */
void print_text(struct text *text, FILE *stream);

/* To be freed. */
PRINTF_LIKE(1) char *format_string(const char *format, ...);

/* Passes on the result of an allocation. */
__attribute__((returns_nonnull)) void *checked(void *memory);
