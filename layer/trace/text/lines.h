/* Writes the lines of the trace in two halves. If another line comes between them, the first ends in "..." and the
 * second gets a line of its own, as in strace. */
#pragma once

#include "base/text.h"

#include <stdint.h>

void lines_start(void);
void lines_finish(void);

/* Returns the line's number, which is never 0. */
uint64_t lines_begin(const struct text *first_half);

/* `resumption` starts that new line. */
void lines_end(uint64_t line, const struct text *resumption, const struct text *second_half);

void lines_make_way_for_text(void);

/* For shared_file_leave(): ends a line that a crash has left unfinished. */
void lines_finish_file(int descriptor);
