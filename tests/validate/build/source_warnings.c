/* Warnings about the source of a program that builds, and the places of a failed build's errors. */
#include "harness/fixture.h"

#include <stdio.h>

/* A warning belongs on the line of the string that has the mistake. */
#define BLAME_LINE(lines_below) scenario_blame(__LINE__ + (lines_below))

SCENARIO(sum_starts_from_nothing, .rule = "build/uninitialized", .says = {"'sum' is uninitialized", "is built here"})
{
    BLAME_LINE(3);
    make_program("kernel void total(global int *data) {\n"
                 "    int sum START;\n"
                 "    for (int i = 1; i < 9; i++) sum += data[i];\n"
                 "    data[0] = sum; }\n",
                 faulty ? "-DSTART=" : "-DSTART==0");
}

SCENARIO(number_printed_as_string, .rule = "build/printf-format", .says = {"the argument has type 'int'"})
{
    BLAME_LINE(2);
    make_program("kernel void show(global int *data) {\n"
                 "    printf(\"the name is %s\\n\", NAME); }\n",
                 faulty ? "-DNAME=data[0]" : "-DNAME=__func__");
}

SCENARIO(zero_has_no_sign, .rule = "build/missing-return", .says = {"does not return a value"})
{
    BLAME_LINE(3);
    make_program("int sign_of(int value) {\n"
                 "    if (value > 0) return 1;\n"
                 "    if (value BELOW 0) return -1; }\n"
                 "kernel void signs(global int *data) { data[0] = sign_of(data[1]); }\n",
                 faulty ? "-DBELOW=<" : "-DBELOW=<=");
}

SCENARIO(source_overrides_option, .rule = "build/macro-redefined", .says = {"overrides -DTILE_WIDTH=32"})
{
    BLAME_LINE(1);
    make_program("#define TILE_WIDTH 16\n"
                 "kernel void tiles(global int *data) { data[0] = TILE_WIDTH; }\n",
                 faulty ? "-DTILE_WIDTH=32" : "-DTILE_WIDTH=16");
}

SCENARIO(nan_is_promised_away, .rule = "build/nan-test", .says = {"'data[0] != data[0]'", "-cl-finite-math-only"})
{
    BLAME_LINE(3);
    for (int i = 0; i < 2; i++) {
        make_program("kernel void clean(global float *data) {\n"
                     "    if (data[0] != data[0]) data[0] = 0; }\n",
                     faulty ? "-cl-finite-math-only" : "-cl-mad-enable");
    }
    EXPECT(scenario_findings("build/nan-test") == faulty);
}

SCENARIO(error_is_shown_in_its_string, .rule = "build/failed", .says = {"data[0] = FIRST + second;"}, .leaks = true)
{
    int line = __LINE__ + 2;
    const char *source = "kernel void add(global int *data) {\n"
                         "    data[0] = FIRST + second; }\n";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    BLAME(clBuildProgram(program, 0, NULL, faulty ? "-DFIRST=first" : "-DFIRST=1 -Dsecond=2", NULL, NULL));
    char place[64];
    snprintf(place, sizeof place, "source_warnings.c:%d:", line);
    EXPECT(scenario_findings(place) == faulty && !scenario_findings("tempfile"));
}
