/* Random names, glued together from pieces of real ones, judged against regular expressions. */
#include "objects/type_names.h"

#include "base/macros.h"

#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { ROUNDS = 50000, MAX_PIECES = 4, MAX_PIECE = 16 };

static const char *const pieces[] = {
    "unsigned ", "u",  "char",   "short",   "int",     "long",   "half",    "float",   "double",
    "1",         "2",  "3",      "4",       "8",       "16",     "0",       "image2d", "image3d",
    "_array",    "_t", "_depth", "sampler", "struct ", "union ", "enum ",   " ",       "*",
    "[4]",       "\n", "\xff",   ";",       "real",    "_",      "image1d", "queue",   "_buffer"};

/* On the heap, where a sanitizer sees a read past its end. */
static char *random_name(unsigned short seed[3])
{
    char name[MAX_PIECES * MAX_PIECE] = "", *end = name;
    for (long count = nrand48(seed) % (MAX_PIECES + 1); count > 0; count--)
        end = stpcpy(end, pieces[(size_t)nrand48(seed) % LENGTH(pieces)]);
    return strdup(name);
}

static regex_t compile(const char *pattern)
{
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
    return expression;
}

static bool matches(const regex_t *expression, const char *name)
{
    return regexec(expression, name, 0, NULL, 0) == 0;
}

static size_t size_of_number(const char *name)
{
    size_t lanes = strtoul(name + strcspn(name, "123468"), NULL, 10);
    size_t scalar = strstr(name, "char")                            ? 1
                    : strstr(name, "short") || strstr(name, "half") ? 2
                    : strstr(name, "int") || strstr(name, "float")  ? 4
                                                                    : 8;
    return scalar * (lanes == 0 ? 1 : lanes == 3 ? 4 : lanes);
}

static void random_names(void **state)
{
    (void)state;
    regex_t number = compile("^((u|unsigned )?(char|short|int|long)|half|float|double)(2|3|4|8|16)?$");
    regex_t opaque = compile("^(sampler|queue|image(1d(_array|_buffer)?|2d(_array)?(_depth)?|3d))_t$");
    unsigned short seed[3] = {1, 2, 3};
    size_t known = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        char *name = random_name(seed);
        struct device_type type = type_by_name(name);
        bool is_number = matches(&number, name);
        if ((type.kind != PARAMETER_UNKNOWN) != (is_number || matches(&opaque, name)) ||
            type.size != (is_number ? size_of_number(name) : 0))
            fail_msg("'%s' is misread", name);
        known += type.kind != PARAMETER_UNKNOWN;
        free(name);
    }
    assert_true(known > ROUNDS / 100);
    regfree(&number);
    regfree(&opaque);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(random_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
