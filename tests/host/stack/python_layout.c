/* The offsets that CPython publishes, in tables laid out as each version does. */
#include "host/stack/python_layout.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

struct runtime {
    char cookie[8];
    uint64_t version, free_threaded, words[200];
};

static const struct runtime python_3_13 = {
    "xdebugpy", 0x030d10f0, 0, {283408, 608, 632,  194984, 7272, 7264, 7344, 7400, 7656, 7640, 7648, 16,
                                7752,   0,   7768, 7760,   312,  0,    8,    16,   72,   152,  160,  232,
                                32,     80,  8,    0,      56,   72,   70,   208,  112,  120,  128,  136,
                                68,     52,  96,   104,    200,  16,   8,    416,  24,   88,   168}};

static const struct runtime python_3_15 = {
    "xdebugpy", 0x030f01f0, 0, {346568, 912, 936,  226240, 7272, 7264, 7336, 7352, 7400, 7592, 7576, 7584, 16,
                                7736,   0,   7752, 7744,   7944, 0,    888,  0,    8,    16,   72,   80,   88,
                                96,     176, 184,  256,    32,   36,   40,   136,  288,  0,    88,   8,    0,
                                56,     80,  74,   64,     0,    216,  112,  120,  128,  136,  68,   52,   96,
                                104,    208, 0,    16,     8,    424,  24,   88,   168}};

static void expect_layout(const char *version, const struct runtime *runtime, int bytecode)
{
    struct python_layout found, expected = {72, PYTHON_ABSENT, 8, 0, 56, 112, 120, bytecode, 0};
    assert_true(find_python_layout(version, runtime, &found));
    assert_memory_equal(&found, &expected, sizeof found);
}

static void published_offsets_are_found(void **state)
{
    (void)state;
    expect_layout("3.13.16", &python_3_13, 200);
    expect_layout("3.15.1", &python_3_15, 208);
}

static void later_version_may_add_words(void **state)
{
    (void)state;
    struct runtime later = python_3_15;
    memcpy(later.words + 5, python_3_15.words, 100 * sizeof *later.words);
    expect_layout("3.99.0", &later, 208);
}

static void other_tables_are_refused(void **state)
{
    (void)state;
    struct python_layout found;
    struct runtime free_threaded = python_3_15, no_cookie = python_3_15, rearranged = python_3_15;
    free_threaded.free_threaded = 1;
    no_cookie.cookie[0] = 0;
    rearranged.words[46] += 64;
    assert_false(find_python_layout("3.15.1", &free_threaded, &found));
    assert_false(find_python_layout("3.15.1", &no_cookie, &found));
    assert_false(find_python_layout("3.99.0", &rearranged, &found));
    assert_false(find_python_layout("3.7.3", NULL, &found));
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(published_offsets_are_found),
                                              cmocka_unit_test(later_version_may_add_words),
                                              cmocka_unit_test(other_tables_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
