/* The timeline's file: a JSON array of Trace Events, one to a line. Each line ends in a comma, and viewers take the
 * array as it is without its end, so the file opens whenever the processes stop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How the line of a command starts. Its name comes next, and the first of its arguments is "bytes", if it has any. */
#define KERNEL_LINE "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":"
#define TRANSFER_LINE "{\"ph\":\"X\",\"cat\":\"transfer\",\"name\":"

/* For a shared_file. The second ends the array, and prints the table of totals. */
bool timeline_file_begin(int descriptor);
void timeline_file_finish(int descriptor);

/* When the timeline starts, in nanoseconds since 1970. All processes count from there. */
int64_t timeline_file_epoch(int descriptor);
