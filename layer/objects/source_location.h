/* A stretch of one line of kernel code, as the user wrote it. */
#pragma once

struct source_location {
    const char *file;      /* an included file or the name in a #line; "" for the program's own text */
    unsigned line, column; /* from 1; a column counts bytes */
    unsigned length;       /* within the line */
    const char *line_text; /* cut short if it is very long, and "" if the stretch would then be missing */
    const char *text;      /* of the whole expression, on one line */
};
