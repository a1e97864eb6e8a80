/* Prints the messages of the command itself. */
#include "message.h"

#include "report/output/escape.h"

#include <stdlib.h>

void *checked(void *memory)
{
    if (!memory) {
        fputs("focal: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void print_text(struct text *text, FILE *stream)
{
    checked(text->truncated ? NULL : text);
    fwrite(text_string(text), 1, text->length, stream);
    text_free(text);
}

__attribute__((format(printf, 3, 0))) static void print_plain(FILE *stream, const char *prefix, const char *format,
                                                              va_list arguments)
{
    struct text raw = {0}, line = {0};
    text_vprintf(&raw, format, arguments);
    text_printf(&line, "%s", prefix);
    append_plain(&line, text_string(&raw));
    text_printf(&line, "\n");
    print_text(&line, stream);
    text_free(&raw);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_plain(stderr, "focal: ", format, arguments);
    va_end(arguments);
}

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_plain(stderr, "focal: ", format, arguments);
    va_end(arguments);
    exit(status);
}

void say_nothing(const char *format, ...)
{
    (void)format;
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_plain(stdout, "", format, arguments);
    va_end(arguments);
}

char *format_string(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return checked(text.bytes);
}
