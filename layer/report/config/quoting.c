/* Adds and removes quotes. */
#include "report/config/quoting.h"

#include <string.h>

char *unquote(char *value)
{
    char quote = *value;
    for (char *from = value + 1; *from; from++) {
        if (*from == quote && *++from != quote) {
            *value = '\0';
            return from;
        }
        *value++ = *from;
    }
    return NULL;
}

void append_quoted(struct text *text, const char *value, const char *special)
{
    if (*value && !strpbrk(value, special) && !strpbrk(value, " \t\r\n\"'")) {
        text_append(text, value, strlen(value));
        return;
    }
    text_append(text, "\"", 1);
    for (; *value; value++)
        text_append(text, *value == '"' ? "\"\"" : value, *value == '"' ? 2 : 1);
    text_append(text, "\"", 1);
}
