/* Formats this process's events into a buffer, which goes to the file in whole lines. It does without printf(), which
 * would take longer than a small launch. Between writer_lock() and writer_unlock(), nothing may call the driver. */
#pragma once

#include "trace/words.h"

#include <stdbool.h>
#include <stdint.h>

/* A moment on a track. Times are nanoseconds since the timeline's start. */
struct spot {
    unsigned track;
    int64_t time;
};

void writer_start(void);
void writer_finish(void);
int64_t writer_now(void);

/* Also guards all other state of the timeline. */
void writer_lock(void);
void writer_unlock(void);

/* Tracks are shown by their `order`, the least first. */
unsigned writer_add_track(const char *name, unsigned order);

/* A slice is its start, any arguments, and its end. `line_start` goes up to the name. */
void writer_begin_slice(const char *line_start, const struct words *name, struct spot start, int64_t end);
void writer_add_number(const char *key, uint64_t number);
void writer_end_slice(const struct words *place);

/* The two ends of an arrow have the same number. Each must lie inside a slice. */
void writer_add_arrow_end(uint64_t number, bool is_head, struct spot spot);

/* `members` are its name and its arguments, as JSON. */
void writer_add_mark(const char *members, struct spot spot);

/* Writes the buffer out if it is urgent, or has waited for a millisecond. */
void writer_flush(int64_t now, bool is_urgent);
