/* Quoted values, in options and suppressions alike: between ' or ", where a doubled quote stands for itself. */
#pragma once

#include "base/text.h"

static inline bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* Removes the quotes from the value that `value` starts with, in place. Returns what follows, or NULL if unclosed. */
char *unquote(char *value);

/* Quotes `value` if it is empty or has a space, a quote or one of `special`. */
void append_quoted(struct text *text, const char *value, const char *special);
