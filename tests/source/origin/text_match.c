/* A piece of a kernel is found in each way that people keep its text. */
#include "source/origin/text_match.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char program[] = "#define N 4\n"
                              "kernel void blur(global float *in, global float *out)\n"
                              "{ // the right neighbour\n"
                              "    out[0] = in[N + 1]; printf(\"%d\\n\", 1);\n"
                              "}\n";

static struct text_match find(const char *file, unsigned near_line)
{
    static const char piece[] = "in[N + 1]";
    struct text_pattern pattern;
    text_pattern_init(&pattern, program, strstr(program, piece), strlen(piece));
    struct text_match match = text_match(&pattern, file, near_line);
    text_pattern_free(&pattern);
    return match;
}

static void expect(struct text_match match, unsigned line, unsigned column, unsigned length)
{
    assert_true(match.strength);
    assert_int_equal(match.line, line);
    assert_int_equal(match.column, column);
    assert_int_equal(match.length, length);
}

static void file_that_lacks_what_was_put_before_it(void **state)
{
    (void)state;
    expect(find(strchr(program, '\n') + 1, 0), 3, 14, 9);
}

static void string_literals_with_comments_between(void **state)
{
    (void)state;
    expect(find("const char *source =\n"
                "  \"kernel void blur(global float *in, \" /* input */\n"
                "  \"global float *out)\\n{\\n\" // in[N + 1]\n"
                "  \"\\tout[0] = in[N + 1]; printf(\\\"%d\\\\n\\\", 1);\\n}\";\n",
                0),
           4, 15, 9);
}

static void argument_of_a_macro_that_quotes_it(void **state)
{
    (void)state;
    expect(find("SOURCE(kernel void blur(global float *in,\r\n global float *out) {\r\n out[0]=in[N+1]; })", 0), 3, 9,
           7);
}

#define BLUR(rest) "kernel void blur(global float *in, global float *out) { out[0] = in[N + 1]; " rest " }\n"

static void the_closest_of_similar_kernels(void **state)
{
    (void)state;
    assert_int_equal(find(BLUR("") BLUR("printf(\"%d\\n\", 1);") BLUR("return;"), 3).line, 2);
    assert_int_equal(find(BLUR("") BLUR("") BLUR(""), 2).line, 2);
    assert_int_equal(find(BLUR("") BLUR("") BLUR(""), 0).line, 1);
}

static void the_piece_alone_proves_nothing(void **state)
{
    (void)state;
    assert_int_equal(find("void other(float *in, float *out) { out[0] = in[N + 1]; }", 0).strength, 0);
    assert_int_equal(find("", 0).strength, 0);
    assert_int_equal(find("/* in[N + 1] \\", 0).strength, 0);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_that_lacks_what_was_put_before_it),
        cmocka_unit_test(string_literals_with_comments_between), cmocka_unit_test(argument_of_a_macro_that_quotes_it),
        cmocka_unit_test(the_closest_of_similar_kernels), cmocka_unit_test(the_piece_alone_proves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
