/* Names, paths and build logs may hold any bytes. These make them safe to print. */
#pragma once

#include "base/text.h"

/* Valid UTF-8 on one line, with nothing that a terminal acts on: anything else becomes \xNN or \uNNNN. */
void append_plain(struct text *text, const char *string);

/* The same, but each line after the first starts with `prefix`. Trailing newlines are dropped. */
void append_plain_lines(struct text *text, const char *string, const char *prefix);

/* As append_plain(), without the heap. Stores what fits and returns its length. */
size_t copy_plain(char *buffer, size_t size, const char *string);

/* With its quotes. Bytes that are not UTF-8 become U+FFFD. */
void append_json_string(struct text *text, const char *string);
