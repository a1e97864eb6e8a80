/* Growing strings, and the grammar of messages. */
#include "base/text.h"

#include "base/allocate.h"

#include <stdio.h>
#include <string.h>

static bool make_room(struct text *text, size_t extra)
{
    char *bytes = text->truncated ? NULL : reserve(text->bytes, &text->capacity, text->length + extra + 1, 1);
    if (bytes)
        text->bytes = bytes;
    text->truncated = !bytes;
    return bytes;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (!make_room(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length >= 0 && make_room(text, (size_t)length))
        text->length += (size_t)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *article(const char *noun)
{
    return (*noun && strchr("aeio", *noun)) || strncmp(noun, "SVM", strlen("SVM")) == 0 ? "an" : "a";
}
