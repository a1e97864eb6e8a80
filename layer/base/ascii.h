/* Comparisons of names that ignore letter case. The C library's own follow the program's locale, and in Turkish the
 * capital of "i" is not "I". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline char ascii_lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte;
}

bool equal_ignoring_case(const char *a, const char *b);
bool starts_ignoring_case(const char *string, const char *prefix, size_t length);

/* As strcasestr(). */
const char *find_ignoring_case(const char *string, const char *wanted);

/* fnmatch() with these flags and FNM_CASEFOLD, in the C locale. */
bool glob_matches(const char *glob, const char *string, int flags);
