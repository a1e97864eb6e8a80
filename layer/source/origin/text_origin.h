/* Finds the file in which a program's text was written. The driver is only given a string, which may have been read
 * from a file, put together from several, or be a literal in the host's source. */
#pragma once

#include "host/stack/site.h"
#include "objects/source_location.h"

struct text_origin {
    const char *text;
    const char *options;        /* of the build, for their -I folders */
    const struct site *created; /* the call that was given the text */
};

/* Where this place in the text is in that file. If none is found, the result has no file, and points into the text.
 * Lines and columns count from 1; a column of 0 is unknown.
 *
 * It reads many files, so call it only for a finding, and on the layer's own stack. */
struct code_place text_origin_locate(const struct text_origin *origin, unsigned line, unsigned column, unsigned length);

/* The same for a place that may be in an included file, or in a text that is not known. It may be called on any stack.
 */
struct code_place place_of_source(const struct text_origin *origin, const struct source_location *at);
