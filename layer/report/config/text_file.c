/* Reads a text file in any of the forms in which editors save it. */
#include "report/config/text_file.h"

#include "base/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_bytes(struct text *text, const char *path, size_t limit)
{
    /* Opening must not wait for the writer of a pipe, but reading must. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file < 0)
        return errno;
    fcntl(file, F_SETFL, 0);
    char block[4096];
    struct stat status;
    int error = fstat(file, &status) == 0 && (size_t)status.st_size > limit ? EFBIG : 0;
    for (ssize_t size; !error && (size = read(file, block, sizeof block)) != 0;) {
        /* Not even UTF-16 has four of these in a row, so an endless source of them is refused at once. */
        if (size > 0 && memmem(block, (size_t)size, "\0\0\0", 4))
            error = EILSEQ;
        else if (size > 0)
            text_append(text, block, (size_t)size);
        else if (errno != EINTR)
            error = errno;
        if (text->truncated || text->length > limit)
            error = text->truncated ? ENOMEM : EFBIG;
    }
    close(file);
    return error;
}

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static int convert_from_utf16(struct text *text)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return EILSEQ;
    size_t capacity = 2 * text->length, room = capacity - 1, left = text->length;
    char *converted = allocate(capacity, 1), *from = text->bytes, *to = converted;
    int error = !converted ? ENOMEM : iconv(converter, &from, &left, &to, &room) == (size_t)-1 ? EILSEQ : 0;
    iconv_close(converter);
    text_free(text);
    *text = (struct text){.bytes = converted, .length = capacity - 1 - room, .capacity = capacity};
    return error;
}

static void normalise(struct text *text)
{
    static const struct {
        const char *from, *to;
    } replacements[] = {{"\r\n", "\n"}, {"\r", "\n"}, {"\xef\xbb\xbf", ""}, {"\xc2\xa0", " "}};

    char *to = text->bytes;
    for (const char *from = text->bytes; *from;) {
        size_t i = *from >= ' ' && *from <= '~' ? LENGTH(replacements) : 0;
        while (i < LENGTH(replacements) && !starts_with(from, replacements[i].from))
            i++;
        if (i == LENGTH(replacements)) {
            *to++ = *from++;
        } else {
            from += strlen(replacements[i].from);
            to = mempcpy(to, replacements[i].to, strlen(replacements[i].to));
        }
    }
    *to = '\0';
    text->length = (size_t)(to - text->bytes);
}

int text_file_read(struct text *text, const char *path, size_t limit)
{
    int error = read_bytes(text, path, limit);
    if (error || !text->bytes)
        return error;
    if (starts_with(text->bytes, "\xff\xfe") || starts_with(text->bytes, "\xfe\xff"))
        error = convert_from_utf16(text);
    if (!error && memchr(text->bytes, '\0', text->length))
        error = EILSEQ;
    if (!error)
        normalise(text);
    return error;
}
