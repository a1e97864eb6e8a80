/* A growing string. Start from {0}. When memory runs out it keeps what it has. */
#pragma once

#include "base/macros.h"

#include <stdarg.h>
#include <stdbool.h>

struct text {
    char *bytes;
    size_t length, capacity;
    bool truncated;
};

void text_append(struct text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_printf(struct text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(struct text *text, const char *format, va_list arguments);

/* Never NULL. */
const char *text_string(const struct text *text);
void text_free(struct text *text);

/* "s" unless `count` is 1. */
const char *plural(size_t count);

/* "a" or "an". */
const char *article(const char *noun);

/* Whether it can be part of a C identifier, whatever the locale. */
static inline bool is_word_character(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
