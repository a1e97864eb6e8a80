/* The files that a program's text includes. A type probe compiles that text again, later, and its answers only hold if
 * these are still what they were at the build. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct includes {
    uint64_t hash;           /* of every file that a directive may stand for, whatever the conditions around it */
    bool has_missing;        /* one is not where the options say, so the driver may have it from elsewhere */
    bool is_opaque;          /* a macro names one, or one cannot be read */
    bool has_empty_brackets; /* "()" or "(void)" stands in the text, or in one of them */
};

/* Adds what `text` includes, directly or not, when it is compiled now with these options. */
void includes_add(struct includes *includes, const char *text, const char *options);
