/* The program's source files, divided into lines. The last few that were asked for are kept. For libdw tasks only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct source_file {
    const char *path;
    struct timespec modified;
    char *text; /* ends in a zero */
    size_t size;
    uint32_t *line_starts;
    unsigned line_count;
    unsigned *literal_lines; /* see has_compound_literal() */
    size_t literal_line_count;
    unsigned *function_ends; /* the lines with a closing brace in the first column */
    size_t function_end_count;
};

/* `path` is interned. NULL if the file cannot be read. Valid until the next call. */
const struct source_file *source_file_open(const char *path);

/* Lines count from 1. Gives the end of the text for a line past the last. */
static inline const char *source_line(const struct source_file *file, unsigned number)
{
    return file->text + (number > file->line_count ? file->size : file->line_starts[number ? number - 1 : 0]);
}

/* Opening parentheses less closing ones. */
int open_parentheses(const char *start, const char *end);

/* Whether the text passes a compound literal to a call, as in f(&(cl_int){1}) or f((size_t[]){1, 2}). */
bool has_compound_literal(const char *start, const char *end);
