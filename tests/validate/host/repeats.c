/* A call that has passed many times is recognised by a shortcut, which must still see what has changed. */
#include "kernels.h"

#include <stdlib.h>

enum { ROUNDS = 5, LAST = ROUNDS - 1 };

SCENARIO(another_kernel_at_one_site, .rule = "arg/type-mismatch", .says = {"is float, but 'whole' is int"})
{
    cl_kernel takes_int = KERNEL_TAKING(int), takes_float = KERNEL_TAKING(float);
    int whole = 2;
    for (int round = 0; round < ROUNDS; round++)
        BLAME(SET_ARGUMENT(faulty && round == LAST ? takes_float : takes_int, 0, whole));
}

SCENARIO(another_size_at_one_site, .rule = "arg/size", .dangerous = true)
{
    cl_kernel kernel = KERNEL_TAKING(int);
    int pair[2] = {0};
    for (int round = 0; round < ROUNDS; round++)
        BLAME(clSetKernelArg(kernel, 0, faulty && round == LAST ? sizeof pair : sizeof *pair, pair));
}

SCENARIO(bits_of_a_float_then_a_number, .rule = "arg/type-mismatch")
{
    enum { BITS_OF_ONE = 0x3f800000 };
    cl_kernel kernel = KERNEL_TAKING(float);
    for (int round = 0; round < ROUNDS; round++) {
        int bits = faulty && round == LAST ? 1 : BITS_OF_ONE;
        BLAME(SET_ARGUMENT(kernel, 0, bits));
    }
}

SCENARIO(number_then_handle, .rule = "arg/address-space")
{
    cl_kernel kernel = KERNEL_TAKING(ulong);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        cl_ulong number = faulty && round == LAST ? (uintptr_t)buffer : 1;
        BLAME(SET_ARGUMENT(kernel, 0, number));
    }
}

SCENARIO(buffer_released_in_the_loop, .rule = "handle/released")
{
    cl_kernel kernel = KERNEL_TAKING(global int *);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        BLAME(SET_ARGUMENT(kernel, 0, buffer));
        if (round == (faulty ? LAST - 1 : LAST))
            clReleaseMemObject(buffer);
    }
}

SCENARIO(block_freed_in_the_loop, .rule = "host/freed", .full = true, .dangerous = true)
{
    cl_kernel kernel = KERNEL_TAKING(int);
    int *volatile value = calloc(1, sizeof(int));
    for (int round = 0; round < ROUNDS; round++) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): that is the fault */
        BLAME(clSetKernelArg(kernel, 0, sizeof(int), value));
        if (round == (faulty ? LAST - 1 : LAST))
            free(value);
    }
}

SCENARIO(every_repeat_printed, .rule = "arg/type-mismatch", .options = "print_repeats=1")
{
    cl_kernel kernel = faulty ? KERNEL_TAKING(float) : KERNEL_TAKING(int);
    int whole = 2;
    for (int round = 0; round < ROUNDS; round++)
        BLAME(SET_ARGUMENT(kernel, 0, whole));
    EXPECT(!faulty || scenario_findings("arg/type-mismatch") == ROUNDS);
}
