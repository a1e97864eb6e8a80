#include "report/output/source_line.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINE_LENGTH = 240, MAX_FILE_SIZE = 64 << 20 };

static void copy_line(struct text *line, int file, unsigned wanted)
{
    char block[2048];
    unsigned number = 1;
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0;) {
        for (const char *byte = block; byte < block + size; byte++) {
            if (number < wanted) {
                number += *byte == '\n';
            } else if (*byte == '\n' || *byte == '\r') {
                return;
            } else if (line->length == MAX_LINE_LENGTH) {
                text_printf(line, "...");
                return;
            } else {
                text_append(line, byte, 1);
            }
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
        copy_line(line, file, location->line);
        close(file);
    }
}
