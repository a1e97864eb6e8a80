/* The trace: a line of text for each call. */
#pragma once

#include "trace/observe.h"

void trace_start(void);
void trace_finish(void);

/* The first writes the call and its arguments, so that they survive a crash in it. The second adds the result. */
void trace_begin_call(struct observation *observation);
void trace_end_call(const struct observation *observation);

/* Ends an unfinished line, if a finding's text is about to go to the same place. */
void trace_make_way_for_text(void);
