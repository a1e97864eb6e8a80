/* Finds a piece of a program's text in a file, however it is quoted, indented or commented there. */
#pragma once

#include "base/text.h"

/* The text around one piece, reduced to what every way of writing it has in common. */
struct text_pattern {
    struct text reduced;
    size_t start, length;        /* of the piece in that */
    size_t line_start, line_end; /* of its line, likewise */
};

struct text_match {
    size_t strength; /* how many characters agree, around and in the piece; 0 if too few */
    unsigned line, column, length;
};

void text_pattern_init(struct text_pattern *pattern, const char *text, const char *piece, size_t length);
void text_pattern_free(struct text_pattern *pattern);

/* Whether no other file could match better. */
bool text_match_is_perfect(const struct text_pattern *pattern, struct text_match match);

/* The strongest match. Of equals, it takes the last that begins before `near_line`, or else the first. */
struct text_match text_match(const struct text_pattern *pattern, const char *file, unsigned near_line);
