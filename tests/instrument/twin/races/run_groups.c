/* run_groups FILE.cl BUG KERNEL...: runs each kernel in three groups of 16, and prints what it has left in `out`.
 *
 *     kernel void NAME(global int *out, local int *given, int bug)
 *
 * `out` has 1,024 zeros at first, and `given` room for 64 ints. */
#include "harness/fixture.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUP = 16, ITEMS = 3 * GROUP, LENGTH = 1024, GIVEN = 64 };

static void run(cl_program program, const char *name, cl_int bug)
{
    cl_int numbers[LENGTH] = {0};
    cl_kernel kernel = make_named_kernel(program, name);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof numbers);
    clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, GIVEN * sizeof(cl_int), NULL);
    clSetKernelArg(kernel, 2, sizeof bug, &bug);
    EXPECT(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0, NULL, NULL));
    EXPECT(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    for (size_t i = 0; i < LENGTH; i++)
        printf("%d%c", numbers[i], i + 1 < LENGTH ? ' ' : '\n');
}

int main(int count, char **arguments)
{
    static char source[1 << 16];
    FILE *file = count > 3 ? fopen(arguments[1], "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file))
        errx(2, "usage: run_groups FILE.cl BUG KERNEL...");
    fclose(file);
    fixture_open();
    cl_program program = make_program(source, NULL);
    for (int i = 3; i < count; i++)
        run(program, arguments[i], *arguments[2] == '1');
    fixture_close();
    return EXIT_SUCCESS;
}
