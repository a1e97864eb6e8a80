/* What a finding inside a kernel says. */
#include "instrument/twin/kernels.h"
#include "validate/calls.h"

static cl_kernel with_buffers(const char *name, cl_mem in, cl_mem out, cl_int number)
{
    cl_kernel kernel = make_test_kernel(name);
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out) && !SET_ARGUMENT(kernel, 2, number));
    return kernel;
}

static cl_kernel with_number(const char *name, cl_int number)
{
    cl_kernel kernel = make_test_kernel(name);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, number));
    return kernel;
}

static cl_mem plain_buffer(void)
{
    return make_buffer(CL_MEM_READ_WRITE, BYTES);
}

#define LAUNCH_IN_GROUPS(kernel, group) \
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){group}, 0, NULL, NULL)
#define LAUNCH_ONE(kernel) clEnqueueTask(queue, kernel, 0, NULL, NULL)

SCENARIO(read_past_the_end, OUT_OF_BOUNDS,
         .says = {"kernel 'shift' reads in[256], but 'in' has 256 ints", "in work-item 253, and in 2 more",
                  "launched here, with 256 work-items in groups of 64", "was created here, with 1024 bytes"})
{
    BLAME(LAUNCH_IN_GROUPS(make_shift_kernel(faulty ? 3 : 0), 64));
    clFinish(queue);
    EXPECT(scenario_findings("\"work_item\":[253,0,0]") == faulty);
    EXPECT(scenario_findings("twin/kernels.c\",\"line\":6,\"column\":43") == faulty);
    expect_twins();
}

SCENARIO(two_sites_of_one_launch, OUT_OF_BOUNDS)
{
    cl_kernel kernel = with_buffers("both", plain_buffer(), plain_buffer(), faulty);
    for (int i = 0; i < 3; i++)
        BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    EXPECT(scenario_findings("reads in[-1]") == faulty && scenario_findings("writes out[256]") == faulty);
}

SCENARIO(calls_that_led_there, OUT_OF_BOUNDS,
         .says = {"reads in[256]", "'inner' was called here", "'outer' was called here", "\"function\": \"inner\""})
{
    BLAME(LAUNCH(queue, with_buffers("nested", plain_buffer(), plain_buffer(), faulty)));
    clFinish(queue);
}

SCENARIO(work_item_of_a_grid_with_an_offset, OUT_OF_BOUNDS,
         .says = {"writes out[258]", "in work-item (2, 16), and in 7 more", "[2, 16, 0]"})
{
    const size_t offset[] = {2, faulty ? 9 : 8}, global[] = {8, 8};
    BLAME(clEnqueueNDRangeKernel(queue, with_number("grid", 16), 2, offset, global, NULL, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(sub_buffer_left_for_its_parent, OUT_OF_BOUNDS, .says = {"reads in[-1], but 'in' has 256 ints"})
{
    cl_mem part = make_sub_buffer(make_buffer(CL_MEM_READ_WRITE, (size_t)16 * BYTES), (size_t)4 * BYTES, BYTES);
    BLAME(LAUNCH(queue, with_buffers("shift", part, plain_buffer(), -faulty)));
    clFinish(queue);
}

SCENARIO(local_memory_sized_in_elements, OUT_OF_BOUNDS, .also = {"arg/local-size"},
         .says = {"writes tile[4], but 'tile' has 4 ints", "'tile' was given 16 bytes of local memory here"})
{
    cl_kernel kernel = make_test_kernel("tiled");
    cl_mem out = plain_buffer();
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !clSetKernelArg(kernel, 1, faulty ? 16 : 16 * sizeof(cl_int), NULL));
    BLAME(LAUNCH_IN_GROUPS(kernel, 16));
    EXPECT(first_int(out) == 1);
}

SCENARIO(private_array, OUT_OF_BOUNDS, .says = {"reads squares[4], but 'squares' has 4 ints"})
{
    BLAME(LAUNCH_ONE(with_number("table", faulty ? 4 : 3)));
    clFinish(queue);
}

SCENARIO(vector_that_ends_outside, OUT_OF_BOUNDS, .says = {"reads in[253] to in[256] with vload4"})
{
    BLAME(LAUNCH_ONE(with_buffers("wide", plain_buffer(), plain_buffer(), faulty ? COUNT - 3 : COUNT - 4)));
    clFinish(queue);
}

SCENARIO(size_that_is_no_whole_element, OUT_OF_BOUNDS, .also = {"arg/buffer-size"},
         .says = {"reads bytes 1020 to 1023 of 'in', but 'in' has 1023 bytes"})
{
    BLAME(LAUNCH(queue, with_buffers("shift", make_buffer(CL_MEM_READ_WRITE, BYTES - faulty), plain_buffer(), 0)));
    clFinish(queue);
}

SCENARIO(svm_from_an_inner_pointer, OUT_OF_BOUNDS, .says = {"reads in[-5]", "starts at element 4, has 260 ints"})
{
    cl_int *shared = make_svm(BYTES + 4 * sizeof *shared);
    clEnqueueSVMMemFill(queue, shared, &(cl_int){0}, sizeof *shared, BYTES + 4 * sizeof *shared, 0, NULL, NULL);
    cl_kernel kernel = make_shift_kernel(faulty ? -5 : -4);
    EXPECT(!clSetKernelArgSVMPointer(kernel, 0, shared + 4));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

/* A kernel that has several parts of an allocation is held only to the whole. */
SCENARIO(svm_in_two_buffers, OUT_OF_BOUNDS, .says = {"reads in[-513]"})
{
    const size_t size = (size_t)3 * BYTES;
    cl_int *shared = make_svm(size);
    clEnqueueSVMMemFill(queue, shared, &(cl_int){0}, sizeof *shared, size, 0, NULL, NULL);
    cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, shared, NULL);
    cl_mem last = make_sub_buffer(whole, size - BYTES, BYTES), middle = make_sub_buffer(whole, BYTES, BYTES);
    cl_kernel kernel = make_shift_kernel(-2 * COUNT - faulty);
    EXPECT(!SET_ARGUMENT(kernel, 0, last) && !SET_ARGUMENT(kernel, 1, middle));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    clReleaseMemObject(whole);
}

SCENARIO(svm_reached_through_memory_by_a_clone, OUT_OF_BOUNDS,
         .says = {"writes element 256 of the memory", "was created here, with 1024 bytes"})
{
    cl_int *shared = make_svm(BYTES);
    cl_kernel kernel = make_test_kernel("follow");
    cl_mem address = plain_buffer();
    cl_int at = faulty ? COUNT : COUNT - 1;
    clEnqueueWriteBuffer(queue, address, CL_TRUE, 0, sizeof(cl_ulong), &(cl_ulong){(cl_ulong)shared}, 0, NULL, NULL);
    EXPECT(!SET_ARGUMENT(kernel, 0, address) && !SET_ARGUMENT(kernel, 1, at));
    EXPECT(!clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, (void *)&shared));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    BLAME(LAUNCH_ONE(clone));
    clFinish(queue);
    clReleaseKernel(clone);
}

SCENARIO(null_buffer, .rule = "kernel/null", .kernel = true,
         .says = {"but 'in' is a null pointer", "'in' was set to NULL here"})
{
    BLAME(LAUNCH(queue, with_buffers("shift", faulty ? NULL : plain_buffer(), plain_buffer(), 0)));
    clFinish(queue);
}

SCENARIO(misaligned_vector, .rule = "kernel/misaligned", .kernel = true,
         .says = {"reads float4 at byte 4 of 'in', but its address is no multiple of 16"})
{
    BLAME(LAUNCH_ONE(with_buffers("cast", plain_buffer(), plain_buffer(), faulty ? 1 : 4)));
    clFinish(queue);
}

SCENARIO(read_only_buffer_written, .rule = "kernel/read-only-written", .kernel = true,
         .says = {"writes out[0], but the buffer is CL_MEM_READ_ONLY"})
{
    cl_mem out = make_buffer(faulty ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, BYTES);
    BLAME(LAUNCH(queue, with_buffers("shift", plain_buffer(), out, 0)));
    clFinish(queue);
}

SCENARIO(integer_divided_by_zero, .rule = "kernel/division-by-zero", .kernel = true,
         .says = {"divides an integer by 'by', which is 0"})
{
    BLAME(LAUNCH_ONE(with_number("divide", !faulty)));
    clFinish(queue);
}

SCENARIO(image_made_of_a_buffer, .rule = "kernel/image-coordinates", .kernel = true,
         .says = {"reads image 'in' at x = 8", "its size in x is 8"})
{
    cl_float4 pixels[8] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL), out = plain_buffer();
    cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 8, .buffer = buffer};
    cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &line, NULL, NULL);
    cl_kernel kernel = make_kernel("kernel void look(read_only image1d_buffer_t in, int x, global float4 *out)"
                                   "{ *out = read_imagef(in, x); }");
    cl_int x = faulty ? 8 : 7;
    EXPECT(!SET_ARGUMENT(kernel, 0, image) && !SET_ARGUMENT(kernel, 1, x) && !SET_ARGUMENT(kernel, 2, out));
    BLAME(LAUNCH_ONE(kernel));
    clFinish(queue);
    clReleaseMemObject(image);
    clReleaseMemObject(buffer);
}

SCENARIO(image_read_through_a_sampler_argument, .rule = "kernel/image-coordinates", .kernel = true,
         .says = {"reads image 'in' at y = 8", "its size in y is 8", "was created here"})
{
    cl_mem image = make_image(CL_MEM_READ_ONLY, 8, 8, 0), out = plain_buffer();
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, faulty ? CL_ADDRESS_NONE : CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    cl_kernel kernel = make_kernel("kernel void look(read_only image2d_t in, sampler_t s, global float4 *out)"
                                   "{ *out = read_imagef(in, s, (int2)(0, 8)); }");
    EXPECT(!SET_ARGUMENT(kernel, 0, image) && !SET_ARGUMENT(kernel, 1, sampler) && !SET_ARGUMENT(kernel, 2, out));
    BLAME(LAUNCH_ONE(kernel));
    clFinish(queue);
    clReleaseSampler(sampler);
}

SCENARIO(input_becomes_the_output_too, .rule = "kernel/race", .kernel = true)
{
    cl_kernel kernel = make_shift_kernel(1);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES), other = make_buffer(CL_MEM_READ_WRITE, BYTES);
    size_t items = COUNT - 1;
    EXPECT(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    EXPECT(!SET_ARGUMENT(kernel, 0, buffer) && !clSetKernelArg(kernel, 1, sizeof buffer, faulty ? &buffer : &other));
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clFinish(queue);
    expect_twins();
}

SCENARIO(usm_from_an_inner_pointer, OUT_OF_BOUNDS, .says = {"reads in[-5]", "starts at element 4, has 260 ints"})
{
    LOAD_EXTENSION(clDeviceMemAllocINTEL);
    LOAD_EXTENSION(clEnqueueMemFillINTEL);
    LOAD_EXTENSION(clSetKernelArgMemPointerINTEL);
    LOAD_EXTENSION(clMemBlockingFreeINTEL);
    size_t size = BYTES + 4 * sizeof(cl_int);
    cl_int *memory = clDeviceMemAllocINTEL(context, device, NULL, size, 0, NULL);
    clEnqueueMemFillINTEL(queue, memory, &(cl_int){0}, sizeof *memory, size, 0, NULL, NULL);
    cl_kernel kernel = make_shift_kernel(faulty ? -5 : -4);
    EXPECT(!clSetKernelArgMemPointerINTEL(kernel, 0, memory + 4));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    clMemBlockingFreeINTEL(context, memory);
}

#define TEN(name, before)                                                                                              \
    before #name "0" before #name "1" before #name "2" before #name "3" before #name "4" before #name "5" before #name \
                 "6" before #name "7" before #name "8" before #name "9"
#define FIFTY(before) TEN(a, before) TEN(b, before) TEN(c, before) TEN(d, before) TEN(e, before)

/* Their sizes do not all fit among the 1,024 bytes of parameters that PoCL offers. */
SCENARIO(last_of_many_buffers, OUT_OF_BOUNDS, .says = {"reads e9[256], but 'e9' has 256 ints"})
{
    cl_kernel kernel = make_kernel("kernel void sum(global int *out, int at" FIFTY(
        ", global const int *") ")"
                                "{ *out = 0" FIFTY(" + *") " + e9[at]; }");
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, BYTES);
    cl_int at = faulty ? COUNT : COUNT - 1;
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, at));
    for (cl_uint i = 1; i <= 50; i++) {
        size_t size = i < 50 ? i * sizeof i : BYTES;
        cl_mem in = make_buffer(CL_MEM_READ_WRITE, size);
        clEnqueueFillBuffer(queue, in, &i, sizeof i, 0, size, 0, NULL, NULL);
        EXPECT(!SET_ARGUMENT(kernel, i + 1, in));
    }
    BLAME(LAUNCH_ONE(kernel));
    EXPECT(first_int(out) == 50 * 51 / 2 + (faulty ? 0 : 50));
}
