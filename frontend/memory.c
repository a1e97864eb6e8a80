/* Strings and files in memory. */
#include "memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* AddressSanitizer calls this. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

void exit_for_lack_of_memory(void)
{
    fputs("out of memory\n", stderr);
    _exit(EXIT_FAILURE);
}

char *copy_text(const char *bytes, size_t length)
{
    return memcpy(NEW(char, length + 1), bytes, length);
}

char *format(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return must(text.bytes);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

struct text read_descriptor(int descriptor)
{
    struct text text = {0};
    char chunk[1 << 16];
    text_append(&text, "", 0);
    lseek(descriptor, 0, SEEK_SET);
    for (ssize_t size; (size = read(descriptor, chunk, sizeof chunk)) > 0;)
        text_append(&text, chunk, (size_t)size);
    return text;
}

bool read_file(const char *path, struct text *text)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    *text = read_descriptor(descriptor);
    close(descriptor);
    return true;
}
