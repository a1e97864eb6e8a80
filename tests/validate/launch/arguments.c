/* Indices, address spaces and kinds of object, judged from the kernel's signature. */
#include "harness/fixture.h"

#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "kernel void mixed(global int *out, constant int *table, local int *scratch, long count, int step) {}\n"
    "kernel void pictures(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {}\n"
    "kernel void two_inputs(read_only image2d_t left, read_only image2d_t right) {}\n"
    "kernel void shapes(image1d_t a, image1d_array_t b, image2d_t c, image2d_array_t d, image3d_t e) {}\n";

enum { OUT, TABLE, SCRATCH, LONG_COUNT, STEP, MIXED_COUNT };
enum { IMAGE_IN, IMAGE_OUT, SAMPLER };

static cl_kernel kernel_named(const char *name)
{
    return make_named_kernel(make_program(source, NULL), name);
}

static cl_sampler new_sampler(void)
{
    return clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
}

static void set_mixed(cl_kernel kernel, cl_uint index)
{
    static const size_t sizes[] = {sizeof(cl_mem), sizeof(cl_mem), BYTES, sizeof(cl_long), sizeof(cl_int)};
    static const unsigned char zeros[sizeof(cl_long)];
    EXPECT(clSetKernelArg(kernel, index, sizes[index], index == SCRATCH ? NULL : zeros) == CL_SUCCESS);
}

SCENARIO(index_past_last, .rule = "arg/index", .says = {"argument 5", "has 5 parameters", "local int *scratch"})
{
    cl_int step = 1;
    cl_kernel kernel = kernel_named("mixed");
    EXPECT(BLAME(SET_ARGUMENT(kernel, faulty ? STEP + 1 : STEP, step)) == (faulty ? CL_INVALID_ARG_INDEX : 0));
}

SCENARIO(index_without_parameters, .rule = "arg/index", .says = {"has 0 parameters"})
{
    cl_kernel kernel = faulty ? make_kernel("kernel void nothing(void) {}") : kernel_named("mixed");
    BLAME(clSetKernelArgSVMPointer(kernel, 0, make_svm(BYTES)));
}

SCENARIO(every_unset_is_named, .rule = "arg/unset", .says = {"1 'table', 2 'scratch' and 4 'step' not set"})
{
    cl_kernel kernel = kernel_named("mixed");
    for (cl_uint i = 0; i < MIXED_COUNT; i++) {
        if (!faulty || i == OUT || i == LONG_COUNT)
            set_mixed(kernel, i);
    }
    EXPECT(BLAME(LAUNCH(queue, kernel)) == (faulty ? CL_INVALID_KERNEL_ARGS : 0));
    clFinish(queue);
}

/* PoCL 3.1 crashes when it clones a local argument. */
SCENARIO(clone_taken_too_early, .rule = "arg/unset", .says = {"argument 4 'step'", "created here"}, .driver = "plain",
         .leaks = true)
{
    cl_kernel original = kernel_named("mixed");
    for (cl_uint i = 0; i < (faulty ? STEP : MIXED_COUNT); i++)
        set_mixed(original, i);
    cl_kernel clone = clCloneKernel(original, NULL);
    set_mixed(original, STEP);
    BLAME(clEnqueueTask(queue, clone, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(clone_keeps_signature, .rule = "arg/size", .says = {"'step'"}, .leaks = true)
{
    cl_long count = 0;
    cl_kernel clone = clCloneKernel(kernel_named("mixed"), NULL);
    BLAME(SET_ARGUMENT(clone, faulty ? STEP : LONG_COUNT, count));
}

SCENARIO(rejected_argument_is_one_finding, .rule = "arg/address-space", .says = {"it is given a value"})
{
    cl_kernel kernel = kernel_named("mixed");
    static const char room[BYTES];
    for (cl_uint i = 0; i < MIXED_COUNT; i++) {
        if (i != SCRATCH)
            set_mixed(kernel, i);
    }
    BLAME(clSetKernelArg(kernel, SCRATCH, sizeof room, faulty ? room : NULL));
    LAUNCH(queue, kernel);
    clFinish(queue);
}

SCENARIO(buffer_for_local, .rule = "arg/address-space", .says = {"is a local pointer, but it is given a buffer"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(SET_ARGUMENT(kernel_named("mixed"), faulty ? SCRATCH : OUT, buffer));
}

SCENARIO(empty_local, .rule = "arg/size", .says = {"its size is 0"}, .driver = "plain")
{
    BLAME(clSetKernelArg(kernel_named("mixed"), SCRATCH, faulty ? 0 : 1, NULL));
}

SCENARIO(size_for_constant, .rule = "arg/address-space", .says = {"constant pointer", "a size of 1024"},
         .dangerous = true)
{
    BLAME(clSetKernelArg(kernel_named("mixed"), faulty ? TABLE : SCRATCH, BYTES, NULL));
}

SCENARIO(size_for_scalar, .rule = "arg/address-space", .says = {"is int, but it is given NULL"})
{
    BLAME(clSetKernelArg(kernel_named("mixed"), faulty ? STEP : SCRATCH, sizeof(cl_int), NULL));
}

SCENARIO(buffer_for_scalar, .rule = "arg/address-space", .says = {"is int, but it is given a buffer"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(SET_ARGUMENT(kernel_named("mixed"), faulty ? STEP : OUT, buffer));
}

SCENARIO(int_for_global, .rule = "arg/address-space", .says = {"4 bytes of host data"})
{
    cl_int step = 3;
    BLAME(SET_ARGUMENT(kernel_named("mixed"), faulty ? OUT : STEP, step));
}

SCENARIO(long_for_global, .rule = "arg/address-space", .says = {"a number"})
{
    cl_long count = 1000;
    cl_int status = BLAME(SET_ARGUMENT(kernel_named("mixed"), faulty ? OUT : LONG_COUNT, count));
    EXPECT(status == (faulty ? CL_INVALID_MEM_OBJECT : 0));
}

SCENARIO(host_pointer_for_constant, .rule = "arg/address-space", .says = {"a host pointer"})
{
    static cl_int table[COUNT] = {1};
    void *handle = faulty ? (void *)table : make_buffer(0, BYTES);
    BLAME(SET_ARGUMENT(kernel_named("mixed"), TABLE, handle));
}

SCENARIO(one_ampersand_too_many, .rule = "arg/address-space", .says = {"leave out the &"})
{
    cl_mem buffer = make_buffer(0, BYTES), *address = &buffer;
    BLAME(clSetKernelArg(kernel_named("mixed"), OUT, sizeof buffer, faulty ? (void *)&address : address));
}

SCENARIO(size_of_the_data_for_buffer, .rule = "arg/size", .says = {"the size given is 1024"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(clSetKernelArg(kernel_named("mixed"), OUT, faulty ? BYTES : sizeof buffer, &buffer));
}

SCENARIO(buffer_without_ampersand, .rule = "arg/missing-address", .says = {"the buffer itself"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(clSetKernelArg(kernel_named("mixed"), OUT, sizeof buffer, faulty ? (void *)buffer : &buffer));
}

SCENARIO(number_without_ampersand, .rule = "arg/missing-address", .says = {"0x40"})
{
    cl_int step = 64;
    BLAME(clSetKernelArg(kernel_named("mixed"), STEP, sizeof step, faulty ? (void *)64 : &step));
}

SCENARIO(svm_as_handle, .rule = "arg/object-kind", .says = {"clSetKernelArgSVMPointer"})
{
    void *shared = make_svm(BYTES);
    cl_kernel kernel = kernel_named("mixed");
    BLAME(faulty ? SET_ARGUMENT(kernel, OUT, shared) : clSetKernelArgSVMPointer(kernel, OUT, (char *)shared + 128));
}

SCENARIO(svm_for_scalar, .rule = "arg/address-space", .says = {"only sets global and constant pointers"})
{
    BLAME(clSetKernelArgSVMPointer(kernel_named("mixed"), faulty ? LONG_COUNT : OUT, make_svm(BYTES)));
}

SCENARIO(svm_of_another_context, .rule = "handle/wrong-context", .says = {"'out'"}, .driver = "plain", .leaks = true)
{
    void *shared = clSVMAlloc(faulty ? make_context() : context, CL_MEM_READ_WRITE, BYTES, 0);
    BLAME(clSetKernelArgSVMPointer(kernel_named("mixed"), OUT, shared));
}

SCENARIO(unusual_but_legal, .rule = NULL)
{
    cl_kernel kernel = kernel_named("mixed");
    cl_mem none = NULL, part = make_sub_buffer(make_buffer(0, 2 * BYTES), BYTES, BYTES);
    cl_long address = (cl_long)(intptr_t)&none;
    unsigned char unaligned[1 + sizeof part];
    memcpy(unaligned + 1, &part, sizeof part);
    EXPECT(SET_ARGUMENT(kernel, OUT, none) == CL_SUCCESS);
    EXPECT(clSetKernelArg(kernel, OUT, sizeof part, unaligned + 1) == CL_SUCCESS);
    EXPECT(clSetKernelArg(kernel, TABLE, sizeof(cl_mem), NULL) == CL_SUCCESS);
    EXPECT(clSetKernelArg(kernel, SCRATCH, sizeof(cl_mem), NULL) == CL_SUCCESS);
    EXPECT(SET_ARGUMENT(kernel, LONG_COUNT, address) == CL_SUCCESS);
}

SCENARIO(image_for_buffer, .rule = "arg/object-kind", .says = {"global pointer, but it is given an image"})
{
    cl_mem memory = faulty ? make_image(0, 4, 4, 0) : make_buffer(0, BYTES);
    BLAME(SET_ARGUMENT(kernel_named("mixed"), OUT, memory));
}

SCENARIO(buffer_for_image, .rule = "arg/object-kind", .says = {"is image2d_t, but it is given a buffer"})
{
    cl_mem memory = faulty ? make_buffer(0, BYTES) : make_image(0, 4, 4, 0);
    BLAME(SET_ARGUMENT(kernel_named("pictures"), IMAGE_IN, memory));
}

SCENARIO(sampler_for_image, .rule = "arg/object-kind", .says = {"given a sampler"}, .leaks = true)
{
    cl_sampler sampler = new_sampler();
    BLAME(SET_ARGUMENT(kernel_named("pictures"), faulty ? IMAGE_IN : SAMPLER, sampler));
}

SCENARIO(image_for_sampler, .rule = "arg/object-kind", .says = {"is a sampler, but it is given an image"})
{
    cl_mem image = make_image(0, 4, 4, 0);
    BLAME(SET_ARGUMENT(kernel_named("pictures"), faulty ? SAMPLER : IMAGE_IN, image));
}

SCENARIO(nothing_for_sampler, .rule = "handle/null", .driver = "intel", .leaks = true)
{
    cl_sampler sampler = new_sampler();
    cl_int status = BLAME(clSetKernelArg(kernel_named("pictures"), SAMPLER, sizeof sampler, faulty ? NULL : &sampler));
    EXPECT(status == (faulty ? CL_INVALID_SAMPLER : CL_SUCCESS));
}

SCENARIO(flags_for_sampler, .rule = "arg/object-kind", .says = {"address of a cl_sampler"}, .leaks = true)
{
    cl_uint flags = CL_FILTER_NEAREST;
    cl_sampler sampler = new_sampler();
    cl_kernel kernel = kernel_named("pictures");
    BLAME(faulty ? SET_ARGUMENT(kernel, SAMPLER, flags) : SET_ARGUMENT(kernel, SAMPLER, sampler));
}

SCENARIO(pipe_and_buffer_swapped, .rule = "arg/object-kind", .says = {"is a pipe, but it is given a buffer"},
         .driver = "plain", .leaks = true)
{
    cl_kernel kernel = make_kernel("kernel void drain(read_only pipe int in, global int *out) {}");
    cl_mem pipe = clCreatePipe(context, 0, sizeof(cl_int), COUNT, NULL, NULL), buffer = make_buffer(0, BYTES);
    BLAME(SET_ARGUMENT(kernel, faulty, pipe));
    BLAME(SET_ARGUMENT(kernel, !faulty, buffer));
    EXPECT(scenario_findings("it is given a pipe") == faulty);
}

SCENARIO(every_image_dimension, .rule = "arg/image-dimension",
         .says = {"is image2d_t, but the image is a CL_MEM_OBJECT_IMAGE3D"}, .options = "print_repeats=1")
{
    static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                               CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                               CL_MEM_OBJECT_IMAGE3D};
    const cl_uint count = sizeof types / sizeof *types;
    cl_kernel kernel = kernel_named("shapes");
    for (cl_uint type = 0; type < count; type++) {
        cl_mem image = make_image_of_type(types[type], 4);
        for (cl_uint index = 0; index < count; index++) {
            if (faulty || index == type)
                BLAME(SET_ARGUMENT(kernel, index, image));
        }
    }
    EXPECT(scenario_findings("arg/image-dimension") == (faulty ? count * (count - 1) : 0));
}

SCENARIO(read_only_image_written, .rule = "arg/access", .says = {"is write_only but", "CL_MEM_READ_ONLY"})
{
    cl_mem image = make_image(CL_MEM_READ_ONLY, 4, 4, 0);
    BLAME(SET_ARGUMENT(kernel_named("pictures"), faulty ? IMAGE_OUT : IMAGE_IN, image));
}

SCENARIO(write_only_image_read, .rule = "arg/access", .says = {"is read_only but", "CL_MEM_WRITE_ONLY"})
{
    cl_mem image = make_image(faulty ? CL_MEM_WRITE_ONLY : CL_MEM_HOST_WRITE_ONLY, 4, 4, 0);
    BLAME(SET_ARGUMENT(kernel_named("pictures"), IMAGE_IN, image));
}

SCENARIO(flags_seen_from_the_host, .rule = "arg/write-only-input", .says = {"'in'", "CL_MEM_WRITE_ONLY"})
{
    cl_mem in = make_buffer(faulty ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, BYTES);
    BLAME(LAUNCH(queue, make_copy_kernel(in, make_buffer(CL_MEM_WRITE_ONLY, BYTES))));
    clFinish(queue);
}

SCENARIO(output_stands_in_for_an_unused_input, .rule = NULL)
{
    cl_kernel kernel = make_kernel("kernel void k(global const int *optional, global int *out) { *out = 1; }");
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, BYTES);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, out);
    EXPECT(clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_SUCCESS && first_int(out) == 1);
}

SCENARIO(image_in_and_out, .rule = "arg/image-in-and-out", .says = {"0 'in'", "1 'out' is write_only"}, .leaks = true)
{
    cl_kernel kernel = kernel_named("pictures");
    cl_mem in = make_image(0, 4, 4, 0), out = faulty ? in : make_image(0, 4, 4, 0);
    cl_sampler sampler = new_sampler();
    SET_ARGUMENT(kernel, SAMPLER, sampler);
    SET_ARGUMENT(kernel, IMAGE_IN, in);
    SET_ARGUMENT(kernel, IMAGE_OUT, in); /* as when two images are swapped: only the launch counts */
    SET_ARGUMENT(kernel, IMAGE_OUT, out);
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

SCENARIO(image_read_twice, .rule = NULL)
{
    cl_kernel kernel = kernel_named("two_inputs");
    cl_mem image = make_image(0, 4, 4, 0);
    SET_ARGUMENT(kernel, 0, image);
    SET_ARGUMENT(kernel, 1, image);
    EXPECT(LAUNCH(queue, kernel) == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
}

SCENARIO(buffer_of_another_type, .rule = "arg/buffer-type", .says = {"points to int", "array of float", "filled here"})
{
    static float floats[COUNT] = {1}; /* a sanitizer would hide them on the stack */
    static cl_uint words[COUNT] = {1};
    cl_mem in = make_buffer(0, BYTES);
    clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, faulty ? (void *)floats : words, 0, NULL, NULL);
    cl_kernel kernel = make_copy_kernel(in, make_buffer(0, BYTES));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

SCENARIO(buffer_of_bytes_suits_any_type, .rule = NULL)
{
    unsigned char bytes[BYTES] = {0};
    cl_mem in = make_buffer(0, BYTES), out = make_buffer(0, BYTES);
    clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, bytes, 0, NULL, NULL);
    EXPECT(LAUNCH(queue, make_copy_kernel(in, out)) == CL_SUCCESS && first_int(out) == 0);
}

static cl_kernel kernel_from_binary(void)
{
    size_t size = 0;
    cl_program built = make_program(source, NULL);
    clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size);
    EXPECT(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS);
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    EXPECT(clBuildProgram(program, 1, &device, "-cl-mad-enable", NULL, NULL) == CL_SUCCESS);
    cl_kernel kernel = make_named_kernel(program, "mixed");
    clReleaseProgram(program);
    return kernel;
}

SCENARIO(binary_with_information, .rule = "arg/address-space", .says = {"'count'"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel kernel = kernel_from_binary();
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)kernel;
    if (driver->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, &(size_t){0}) != CL_SUCCESS)
        scenario_skip("the driver keeps no argument information in binaries");
    BLAME(SET_ARGUMENT(kernel, faulty ? LONG_COUNT : OUT, buffer));
}

SCENARIO(bare_binary_unset, .rule = "arg/unset", .says = {"arguments 3 and 4 not set"}, .driver = "intel",
         .options = "cache=0")
{
    cl_kernel kernel = kernel_from_binary();
    for (cl_uint i = 0; i < (faulty ? LONG_COUNT : MIXED_COUNT); i++)
        set_mixed(kernel, i);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(bare_binary_index, .rule = "arg/index", .driver = "intel", .options = "cache=0")
{
    cl_int step = 1;
    BLAME(SET_ARGUMENT(kernel_from_binary(), faulty ? MIXED_COUNT : STEP, step));
}

SCENARIO(bare_binary_ampersand, .rule = "arg/missing-address", .driver = "intel", .options = "cache=0")
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(clSetKernelArg(kernel_from_binary(), OUT, sizeof buffer, faulty ? (void *)buffer : &buffer));
}

SCENARIO(bare_binary_size_that_the_driver_refuses, .rule = "arg/size", .says = {"the driver says"}, .driver = "intel",
         .options = "cache=0")
{
    cl_int step = 1;
    BLAME(SET_ARGUMENT(kernel_from_binary(), faulty ? OUT : STEP, step));
}

SCENARIO(bare_binary_foreign_buffer, .rule = "handle/wrong-context", .driver = "intel", .options = "cache=0",
         .leaks = true)
{
    cl_mem buffer = clCreateBuffer(faulty ? make_context() : context, 0, BYTES, NULL, NULL);
    BLAME(SET_ARGUMENT(kernel_from_binary(), OUT, buffer));
}
