/* One source, preprocessed and parsed. */
#pragma once

#include "request.h"

#include <clang-c/Index.h>

/* Where a line of the preprocessed text came from. */
struct line_origin {
    unsigned offset; /* of the line in the preprocessed text */
    unsigned file;   /* in `files` */
    unsigned line;
    bool is_renumbered; /* by a #line, so that `line` is not the place in the file's text */
    const char *name;   /* the file's, or that in a #line */
};

struct unit {
    const struct request *request;

    /* Plain OpenCL C that the driver would compile to the same code. It has pragmas, and no other directives and no
     * comments. The language's own macros, such as FLT_MAX, NULL and as_float, are still there by name. */
    const char *text;
    size_t length;
    LIST(struct line_origin) lines;
    LIST(struct source_file) files;    /* the first is the program's own text, named "" */
    bool is_unrepeatable;              /* it may depend on files that it does not list */
    const char *preprocessor_messages; /* NULL for a unit that was saved */

    unsigned version; /* of OpenCL C: 120, 200, 300 */
    bool has_generic_space;
    CXTranslationUnit tree; /* of `text` */
    CXFile file;
};

/* These return NULL, or why they failed. A tree with errors must not be used: statements are missing from it. */
const char *preprocess(struct unit *unit, struct text *reply);
const char *parse(struct unit *unit);

/* The result of preprocess(), so that a twin is made of the files as they were at the build. */
void write_unit(struct text *out, const struct unit *unit);
const char *read_unit(struct wire in, struct unit *unit);
