/* Comparisons that ignore letter case, and the locale. */
#include "base/ascii.h"

#include <fnmatch.h>
#include <locale.h>
#include <string.h>

bool equal_ignoring_case(const char *a, const char *b)
{
    while (*a && ascii_lower(*a) == ascii_lower(*b))
        a++, b++;
    return !*a && !*b;
}

bool starts_ignoring_case(const char *string, const char *prefix, size_t length)
{
    size_t i = 0;
    while (i < length && string[i] && ascii_lower(string[i]) == ascii_lower(prefix[i]))
        i++;
    return i == length;
}

const char *find_ignoring_case(const char *string, const char *wanted)
{
    for (size_t length = strlen(wanted); !starts_ignoring_case(string, wanted, length); string++) {
        if (!*string)
            return NULL;
    }
    return string;
}

bool glob_matches(const char *glob, const char *string, int flags)
{
    /* The C locale is a constant of the library, so this allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
    bool matches = fnmatch(glob, string, flags | FNM_CASEFOLD) == 0;
    uselocale(own);
    freelocale(plain);
    return matches;
}
