/* Host variables against the types of kernel parameters. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

extern cl_double defined_elsewhere[4];

SCENARIO(int_for_float, .rule = "arg/type-mismatch", .says = {"is float, but 'whole' is int", "is declared here"})
{
    int whole = 2;
    float real = 2;
    BLAME(clSetKernelArg(KERNEL_TAKING(float), 0, 4, EITHER(&whole, &real)));
}

SCENARIO(member_cut_in_half, .rule = "arg/type-mismatch", .says = {"'settings.steps[1].precise' is real_t", "only 4"})
{
    typedef double real_t;
    static struct {
        int count;
        struct {
            float rough;
            real_t precise;
        } steps[2];
    } settings;
    BLAME(clSetKernelArg(KERNEL_TAKING(float), 0, 4, EITHER(&settings.steps[1].precise, &settings.steps[1].rough)));
}

SCENARIO(variable_of_another_file, .rule = "arg/type-mismatch", .says = {"'defined_elsewhere[2]'"})
{
    cl_kernel kernel = faulty ? KERNEL_TAKING(float2) : KERNEL_TAKING(double);
    BLAME(clSetKernelArg(kernel, 0, 8, &defined_elsewhere[2]));
}

__attribute__((noinline)) static void set_first(cl_kernel kernel, size_t size, const void *value)
{
    EXPECT(BLAME(clSetKernelArg(kernel, 0, size, value)) == CL_SUCCESS);
}

SCENARIO(variable_of_a_caller, .rule = "arg/type-mismatch", .says = {"'real' is float"})
{
    int whole = 2;
    float real = 2;
    cl_kernel kernel = KERNEL_TAKING(int);
    for (int i = 0; i < 3; i++) {
        set_first(kernel, 4, &whole);
        set_first(kernel, 4, EITHER(&real, &whole));
    }
}

SCENARIO(member_on_the_heap, .rule = "arg/type-mismatch", .says = {"'settings->steps' is int"})
{
    NEEDS_UNOPTIMISED_CODE();
    struct {
        float rate;
        int steps;
    } *settings = calloc(1, sizeof *settings);
    set_first(KERNEL_TAKING(float), 4, EITHER(&settings->steps, &settings->rate));
    free(settings);
}

SCENARIO(vector_of_other_lanes, .rule = "arg/type-mismatch", .says = {"float4", "pass a cl_float4"})
{
    cl_int4 wholes = {{1, 2, 3, 4}};
    cl_float4 reals = {{1, 2, 3, 4}};
    BLAME(clSetKernelArg(KERNEL_TAKING(float4), 0, 16, EITHER(&wholes, &reals)));
}

SCENARIO(member_narrower_than_parameter, .rule = "arg/type-mismatch", .says = {"'options.verbose'"})
{
    struct {
        cl_int level;
        bool verbose;
    } options = {1, true};
    BLAME(clSetKernelArg(KERNEL_TAKING(int), 0, 4, EITHER(&options.verbose, &options.level)));
}

SCENARIO(integer_narrowed, .rule = "arg/narrowed", .says = {"'wide' is cl_long"})
{
    cl_long wide = 2;
    cl_uint exact = 2;
    BLAME(clSetKernelArg(KERNEL_TAKING(int), 0, 4, EITHER(&wide, &exact)));
}

SCENARIO(argument_wider_than_variable, .rule = "host/overflow", .says = {"takes 16 bytes", "has only 12"})
{
    float three[3] = {1, 2, 3};
    cl_float3 padded = {{1, 2, 3}};
    BLAME(clSetKernelArg(KERNEL_TAKING(float3), 0, 16, EITHER(three, &padded)));
}

SCENARIO(address_of_pointer_to_value, .rule = "host/address-of-pointer", .says = {"pass pointer, not &pointer"})
{
    float real = 2;
    float *pointer = &real;
    BLAME(clSetKernelArg(KERNEL_TAKING(float), 0, 4, EITHER(&pointer, pointer)));
}

static void launch_on_floats(cl_mem buffer)
{
    cl_kernel kernel = make_kernel("kernel void halve(global float *data) { data[get_global_id(0)] /= 2; }");
    BLAME(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

SCENARIO(heap_of_doubles_for_floats, .rule = "arg/buffer-type", .says = {"double"})
{
    NEEDS_UNOPTIMISED_CODE();
    double *precise = calloc(1, BYTES);
    float *rough = calloc(1, BYTES);
    *precise = *rough = 1;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    WRITE(buffer, BYTES, EITHER(precise, rough));
    launch_on_floats(buffer);
    free(precise);
    free(rough);
}

SCENARIO(scratch_buffer_is_reused, .rule = "arg/buffer-type")
{
    static cl_int numbers[COUNT] = {1};
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    WRITE(buffer, BYTES, numbers);
    if (!faulty)
        READ(buffer, BYTES, numbers);
    launch_on_floats(buffer);
}

SCENARIO(stale_pointer_has_no_say, .rule = NULL)
{
    static struct owner {
        void *data;
    } owner;
    struct owner *volatile indirect = &owner;
    int *earlier = calloc(1, BYTES);
    owner.data = earlier;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    WRITE(buffer, BYTES, indirect->data);
    launch_on_floats(buffer);
    free(owner.data);
}

SCENARIO(storage_for_other_types, .rule = NULL)
{
    float real = 1.5F;
    cl_uint bits;
    cl_ulong slot = 0;
    memcpy(&bits, &real, sizeof bits);
    memcpy(&slot, &real, sizeof real);
    _Alignas(16) unsigned char bytes[16] = {0};
    union {
        int whole;
        float real;
    } either = {.real = 2};
    cl_kernel kernel = KERNEL_TAKING(float);
    clSetKernelArg(kernel, 0, 4, &bits);
    clSetKernelArg(kernel, 0, 4, &slot);
    clSetKernelArg(kernel, 0, 4, &bytes[4]);
    clSetKernelArg(kernel, 0, 4, &either.whole);
}

SCENARIO(aggregates_for_vectors, .rule = NULL)
{
    cl_uint colour = 1, halves[2] = {1, 2};
    struct {
        int id;
        float x, y, z;
    } particle = {1, 2, 3, 4};
    float matrix[2][2] = {{1, 2}, {3, 4}};
    float _Complex wave = 1;
    clSetKernelArg(KERNEL_TAKING(uchar4), 0, 4, &colour);
    clSetKernelArg(KERNEL_TAKING(ulong), 0, 8, halves);
    clSetKernelArg(KERNEL_TAKING(float2), 0, 8, &wave);
    cl_kernel kernel = KERNEL_TAKING(float4);
    clSetKernelArg(kernel, 0, 16, &particle);
    clSetKernelArg(kernel, 0, 16, matrix[0]);
}

/* An optimiser gives the literals the slots of variables that are in scope, but not yet in use. */
SCENARIO(temporaries_in_borrowed_slots, .rule = NULL)
{
    int wholes[4];
    short little;
    cl_kernel vector = KERNEL_TAKING(float4), wide = KERNEL_TAKING(long);
    {
        clSetKernelArg(vector, 0, 16, (float[4]){0});
    }
    {
        clSetKernelArg(wide, 0, 8, &(cl_long){7});
    }
    memset(wholes, 0, sizeof wholes);
    little = 1;
    clSetKernelArg(KERNEL_TAKING(int4), 0, 16, wholes);
    clSetKernelArg(KERNEL_TAKING(short), 0, 2, &little);
}

/* gcc does so with large ones even when it does not optimise. */
SCENARIO(large_temporaries_in_borrowed_slots, .rule = NULL)
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (volatile int i = 0; i < 2; i++) {
        cl_int later[COUNT / 2];
        {
            WRITE(buffer, BYTES, (cl_int[COUNT]){0});
        }
        READ(buffer, sizeof later, later);
    }
}

__attribute__((noinline)) static void set_variable_or_literal(cl_kernel kernel, bool is_wide)
{
    if (is_wide) {
        clSetKernelArg(kernel, 0, 8, &(cl_long){2});
    } else {
        cl_int narrow = 2;
        clSetKernelArg(kernel, 0, 4, &narrow);
    }
}

SCENARIO(call_merged_with_that_of_a_literal, .rule = NULL)
{
    for (volatile int is_wide = 0; is_wide < 2; is_wide++)
        set_variable_or_literal(is_wide ? KERNEL_TAKING(long) : KERNEL_TAKING(int), is_wide);
}

__attribute__((noinline)) static void set_zero(cl_kernel kernel, bool is_real)
{
    if (is_real) {
        float real = 0;
        clSetKernelArg(kernel, 0, 4, &real);
    } else {
        int whole = 0;
        clSetKernelArg(kernel, 0, 4, &whole);
    }
}

SCENARIO(calls_that_an_optimiser_merges, .rule = NULL)
{
    for (volatile int is_real = 0; is_real < 2; is_real++)
        set_zero(is_real ? KERNEL_TAKING(float) : KERNEL_TAKING(int), is_real);
}
