/* Accesses outside their objects that follow from a kernel's source, its range and its arguments. */
#include "harness/fixture.h"

#include <stdio.h>

static const char source[] =
    "typedef struct { float rate; int columns; } plan;\n"
    "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }\n"
    "kernel void guarded(global int *out, int n) { int i = get_global_id(0); if (i >= n) return; out[i] = 1; }\n"
    "kernel void shifted(global int *out, int shift) { out[(int)get_global_id(0) + shift] = 1; }\n"
    "kernel void per_group(global int *sums) { if (!get_local_id(0)) sums[get_group_id(0)] = 1; }\n"
    "kernel void strided(global int *out, uint n) {\n"
    "    for (uint i = get_global_id(0); i <= n; i += get_global_size(0)) out[i] = 1; }\n"
    "int at(global const int *row, int column) { return row[column]; }\n"
    "kernel void row_sums(global const int *matrix, global int *sums, plan p) {\n"
    "    int sum = 0;\n"
    "    for (int c = 0; c < p.columns; c++) sum += at(matrix + get_global_id(0) * p.columns, c);\n"
    "    sums[get_global_id(0)] = sum; }\n"
    "kernel void triples(global float *out) { vstore3((float3)(1) * 2, get_global_id(0), out); }\n"
    "kernel void count(global int *bins) { atomic_inc(bins + get_global_id(0) % 10); }\n"
    "kernel void staged(global int *out, local int *tile) {\n"
    "    tile[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[0]; }\n"
    "kernel void tiled(global int *out) {\n"
    "    local int tile[16];\n"
    "    tile[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[0]; }\n"
    "kernel void fetched(global const int *in, local int *tile, int n) {\n"
    "    event_t copy = async_work_group_copy(tile, in, n, 0); wait_group_events(1, &copy); }\n"
    "kernel void biased(global int *out, global const int *bias, int is_biased) {\n"
    "    out[get_global_id(0)] = is_biased ? bias[0] : bias ? bias[1] : 0; }\n";

static cl_mem ints(size_t count)
{
    return make_buffer(CL_MEM_READ_WRITE, count * sizeof(cl_int));
}

static cl_kernel kernel_on(const char *name, cl_mem first)
{
    cl_kernel kernel = make_named_kernel(make_program(source, NULL), name);
    SET_ARGUMENT(kernel, 0, first);
    return kernel;
}

static cl_kernel with_number(cl_kernel kernel, cl_uint index, cl_int number)
{
    SET_ARGUMENT(kernel, index, number);
    return kernel;
}

#define RUN(kernel) (LAUNCH(queue, kernel), clFinish(queue))
#define RUN_GROUPS(kernel, local)                                                                         \
    (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){local}, 0, NULL, NULL) || \
     clFinish(queue))
#define OVERFLOW .rule = "memory/overflow", .dangerous = true
#define OVERREAD .rule = "memory/overread", .dangerous = true

SCENARIO(range_larger_than_buffer, OVERFLOW,
         .says = {"1000-byte buffer of argument 0 'out', and would need 1024 bytes",
                  "in work-item 255, out[get_global_id(0)] writes element 255, but 'out' has 250", "return early"})
{
    BLAME(RUN(kernel_on("fill", ints(faulty ? 250 : COUNT))));
}

SCENARIO(advice_keeps_the_barrier, OVERFLOW, .says = {"still reach every barrier"})
{
    BLAME(RUN_GROUPS(kernel_on("tiled", ints(faulty ? 250 : COUNT)), 16));
}

SCENARIO(buffer_sized_in_elements, OVERFLOW, .says = {"multiply 256 by the 4 bytes"})
{
    BLAME(RUN(kernel_on("fill", make_buffer(CL_MEM_READ_WRITE, faulty ? COUNT : BYTES))));
}

SCENARIO(guard_given_bytes, OVERFLOW, .says = {"'n' is the size in bytes; pass the number of elements, 250"})
{
    BLAME(RUN(with_number(kernel_on("guarded", ints(250)), 1, faulty ? 1000 : 250)));
}

SCENARIO(later_launch_has_other_numbers, OVERFLOW, .says = {"'n' is 251"})
{
    cl_kernel kernel = kernel_on("guarded", ints(250));
    for (cl_int n = 100; n <= 250 + faulty; n++)
        BLAME(RUN(with_number(kernel, 1, n)));
}

SCENARIO(later_launch_has_a_smaller_buffer, OVERFLOW)
{
    cl_kernel kernel = kernel_on("fill", ints(COUNT));
    RUN(kernel);
    cl_mem next = ints(COUNT - faulty);
    SET_ARGUMENT(kernel, 0, next);
    BLAME(RUN(kernel));
}

SCENARIO(before_the_start, OVERFLOW, .says = {"before the start", "at byte -8", "element -2"})
{
    BLAME(RUN(with_number(kernel_on("shifted", ints(COUNT)), 1, faulty ? -2 : 0)));
}

SCENARIO(past_a_sub_buffer, OVERFLOW, .says = {"sub-buffer"})
{
    BLAME(RUN(kernel_on("fill", make_sub_buffer(ints(2 * COUNT), 0, faulty ? BYTES / 2 : BYTES))));
}

/* The pointer is inside the allocation, so a negative index is fine. */
SCENARIO(past_an_svm_allocation, OVERFLOW, .says = {"SVM allocation", "need 1028 bytes"})
{
    cl_kernel kernel = with_number(kernel_on("shifted", NULL), 1, faulty ? -31 : -32);
    clSetKernelArgSVMPointer(kernel, 0, (cl_int *)make_svm(BYTES) + 32);
    BLAME(RUN(kernel));
}

SCENARIO(too_few_slots_for_the_groups, OVERFLOW, .says = {"every work-group"})
{
    BLAME(RUN_GROUPS(kernel_on("per_group", ints(faulty ? 15 : 16)), 16));
}

SCENARIO(grid_stride_loop_goes_one_too_far, OVERFLOW, .says = {"one too far", "work-item 232"})
{
    BLAME(RUN(with_number(kernel_on("strided", ints(1000)), 1, faulty ? 1000 : 999)));
}

SCENARIO(read_in_a_function_with_a_size_from_a_struct, OVERREAD, .says = {"row[column]", "a member of 'p' is 9"})
{
    struct {
        cl_float rate;
        cl_int columns;
    } plan = {1, faulty ? 9 : 8};
    cl_mem sums = ints(COUNT);
    cl_kernel kernel = kernel_on("row_sums", ints(8 * COUNT));
    SET_ARGUMENT(kernel, 1, sums);
    SET_ARGUMENT(kernel, 2, plan);
    BLAME(RUN(kernel));
}

SCENARIO(vector_store, OVERFLOW, .says = {"need 3072 bytes"})
{
    BLAME(RUN(kernel_on("triples", ints(3 * COUNT - faulty))));
}

SCENARIO(atomic, OVERFLOW, .says = {"element 9"})
{
    BLAME(RUN(kernel_on("count", ints(faulty ? 9 : 10))));
}

SCENARIO(local_argument, OVERFLOW, .says = {"16-byte local memory of argument 1 'tile'", "given in bytes"})
{
    cl_kernel kernel = kernel_on("staged", ints(COUNT));
    clSetKernelArg(kernel, 1, faulty ? 16 : 16 * sizeof(cl_int), NULL);
    BLAME(RUN_GROUPS(kernel, 16));
}

SCENARIO(fixed_array, OVERFLOW, .says = {"64-byte array 'tile'", "smaller groups"})
{
    BLAME(RUN_GROUPS(kernel_on("tiled", ints(COUNT)), faulty ? 32 : 16));
}

SCENARIO(asynchronous_copy, OVERREAD, .says = {"argument 0 'in'"})
{
    cl_kernel kernel = with_number(kernel_on("fetched", ints(20)), 2, faulty ? 21 : 20);
    clSetKernelArg(kernel, 1, BYTES, NULL);
    BLAME(RUN_GROUPS(kernel, 16));
}

SCENARIO(null_buffer, OVERREAD, .says = {"'bias', which is NULL"})
{
    cl_kernel kernel = with_number(kernel_on("biased", ints(COUNT)), 2, faulty);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL);
    BLAME(RUN(kernel));
}

/* Each stays inside 250 elements over a range of 256, in a way that the analysis may or may not see. */
SCENARIO(what_is_not_understood_accuses_nobody)
{
    static const char *const bodies[] = {
        "if (out[0] == 7) out[i] = 0;",
        "int *p = &i, **q = &p; **q /= 2; out[i] = 0;",
        "int *places[] = {&i}; *places[0] = 0; out[i] = 0;",
        "union { int whole; uchar bytes[4]; } u = {i}; u.bytes[0] /= 2; out[u.whole] = 0;",
        "int2 at = (int2)(i, i); at.x = 0; out[at.x] = 0;",
        "int2 at = (int2)(i, 0); at = at.yx; out[at.x] = 0;",
        "again: if (i >= n) { i -= n; goto again; } out[i] = 0;",
        "while (i >= n) i -= n; out[i] = 0;",
        "global int *p = out + 6, *q = out - 6; for (int j = 0; j < 3; j++) { p = q; q = out; } p[i % n] = 0;",
        "out[as_int((float)i) >> 24] = 0;",
        "out[(int)(i * 0.5f)] = 0;",
        "out[convert_char_sat(i)] = 0;",
        "out[(i << 33) / 4] = 0;",
        "if ((uint)(i - 6) < n) out[i - 6] = 0;",
        "out[0] = sizeof out[999] * 0; global int *end = &out[999]; (void)end;",
        "for (int j = 0; j < 999; j++) { if (!out[j]) break; }",
        "for (int j = 0;; j++) { if (j == n) return; out[j] = 0; }",
        "switch (i >= n) { case 0: if (n) { case 2: out[i] = 0; } }",
        "int j = 999; frexp(8.0f, &j); out[j] = 0;",
    };
    enum { KERNELS = sizeof bodies / sizeof *bodies };
    static char text[200 * KERNELS];
    char *end = text, name[8];
    for (size_t i = 0; i < KERNELS; i++)
        end +=
            sprintf(end, "kernel void k%zu(global int *out, int n) { int i = get_global_id(0); %s }\n", i, bodies[i]);
    cl_program program = make_program(text, NULL);
    for (size_t i = 0; i < KERNELS; i++) {
        cl_mem out = ints(250);
        sprintf(name, "k%zu", i);
        cl_kernel kernel = with_number(make_named_kernel(program, name), 1, 250);
        SET_ARGUMENT(kernel, 0, out);
        EXPECT(!RUN_GROUPS(kernel, 16));
    }
}
