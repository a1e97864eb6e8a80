/* Finds a line of source, and cuts it to a length that can be shown. */
#include "report/output/source_line.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINE_LENGTH = 240, LAST_COLUMN_SHOWN = 200, CONTEXT = 60, MAX_FILE_SIZE = 64 << 20 };

#define ELLIPSIS "..."

/* Kernel source that is pasted together from strings is often one line. */
static size_t bytes_to_skip(const struct location *location)
{
    return location->column > LAST_COLUMN_SHOWN ? location->column - CONTEXT : 0;
}

size_t source_line_position(const struct location *location)
{
    size_t skipped = bytes_to_skip(location);
    return location->column - 1 - skipped + (skipped ? strlen(ELLIPSIS) : 0);
}

/* Takes the line's next byte. Returns whether it wants more. */
static bool take_byte(struct text *line, size_t *to_skip, char byte)
{
    if (byte == '\n' || byte == '\r' || byte == '\0')
        return false;
    if (*to_skip) {
        if (--*to_skip == 0)
            text_printf(line, ELLIPSIS);
    } else if (line->length == MAX_LINE_LENGTH) {
        text_printf(line, ELLIPSIS);
        return false;
    } else {
        text_append(line, &byte, 1);
    }
    return true;
}

static void copy_line(struct text *line, int file, const struct location *location)
{
    char block[2048];
    unsigned number = 1;
    size_t to_skip = bytes_to_skip(location);
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0;) {
        for (const char *byte = block; byte < block + size; byte++) {
            if (number < location->line)
                number += *byte == '\n';
            else if (!take_byte(line, &to_skip, *byte))
                return;
        }
    }
}

void source_line_read(struct text *line, const struct location *location)
{
    /* A setuid process could show a file that its user may not read. */
    if (!location->file || !location->line || getauxval(AT_SECURE))
        return;
    struct stat status;
    if (stat(location->file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_FILE_SIZE)
        return;
    int file = open(location->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        copy_line(line, file, location);
        close(file);
    }
}

void source_line_of_place(struct text *line, const struct code_place *place)
{
    size_t to_skip = bytes_to_skip(&place->location);
    if (!place->source)
        source_line_read(line, &place->location);
    for (const char *byte = place->source; byte && take_byte(line, &to_skip, *byte);)
        byte++;
}
