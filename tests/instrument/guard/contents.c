/* Memory that is read before it is written, or written although it is read-only; and poison. */
#include "harness/fixture.h"

#include <math.h>
#include <sys/mman.h>

#define UNWRITTEN .rule = "memory/unwritten"
#define READ_ONLY_WRITTEN .rule = "memory/read-only-written", .full = true

enum { PART = 4096, LARGE = 1 << 20 };

static cl_mem create_unwritten(cl_mem_flags flags)
{
    cl_mem buffer = clCreateBuffer(context, flags, BYTES, NULL, NULL);
    EXPECT(buffer);
    return buffer;
}

static void require_images(void)
{
    cl_bool has_images = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
    if (!has_images)
        scenario_skip("the device has no images");
}

static void fill(cl_mem buffer)
{
    EXPECT(clEnqueueFillBuffer(queue, buffer, &(cl_int){4}, sizeof(cl_int), 0, BYTES, 0, NULL, NULL) == CL_SUCCESS);
}

static void finish_with(cl_mem memory)
{
    clFinish(queue);
    clReleaseMemObject(memory);
}

SCENARIO(input_never_written, UNWRITTEN, .says = {"kernel 'copy' reads the buffer of argument 0 'in'", "created here"})
{
    cl_mem in = create_unwritten(CL_MEM_READ_WRITE);
    if (!faulty)
        fill(in);
    BLAME(LAUNCH(queue, make_copy_kernel(in, make_buffer(0, BYTES))));
    finish_with(in);
}

SCENARIO(read_only_input_never_written, UNWRITTEN)
{
    cl_mem in = create_unwritten(CL_MEM_READ_ONLY), out = make_buffer(0, BYTES);
    cl_kernel kernel = make_kernel("kernel void move(global int *in, global int *out) { *out = *in; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out));
    if (!faulty)
        clEnqueueCopyBuffer(queue, out, in, 0, 0, BYTES, 0, NULL, NULL);
    BLAME(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    finish_with(in);
}

SCENARIO(image_only_measured, UNWRITTEN)
{
    require_images();
    cl_mem image = make_image_of_type(CL_MEM_OBJECT_IMAGE2D, 4), out = make_buffer(0, BYTES);
    cl_program program = make_program("kernel void measure(read_only image2d_t in, global float *out)"
                                      "{ if (out) { *out = get_image_width(in) * get_image_height ( in ); } }"
                                      "kernel void sample(read_only image2d_t in, global float *out)"
                                      "{ if (get_image_width(in)) {} *out = read_imagef(in, (int2)0).x; }",
                                      NULL);
    cl_kernel kernel = make_named_kernel(program, faulty ? "sample" : "measure");
    EXPECT(!SET_ARGUMENT(kernel, 0, image) && !SET_ARGUMENT(kernel, 1, out));
    BLAME(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    clFinish(queue);
}

static void run_on_unwritten_input(const char *source)
{
    cl_mem in = create_unwritten(CL_MEM_READ_ONLY), out = make_buffer(0, BYTES);
    cl_kernel kernel = make_kernel(source);
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out));
    BLAME(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    finish_with(in);
}

SCENARIO(input_not_used, UNWRITTEN)
{
    run_on_unwritten_input(faulty ? "#define FIRST *in\n"
                                    "kernel void move(global int *in, global int *out) { *out = FIRST; }"
                                  : "kernel void move(global int *in, global int *out) { *out = min(1, 2); }");
}

SCENARIO(input_only_compared, UNWRITTEN)
{
    run_on_unwritten_input(faulty ? "kernel void test(global int *in, global int *out) { *out = (*in != 0); }"
                                  : "kernel void test(global int *in, global int *out) { *out = (in != 0); }");
}

SCENARIO(input_only_located, UNWRITTEN)
{
    run_on_unwritten_input(faulty ? "kernel void at(global int *in, global long *out) { *out = (long)in[1]; }"
                                  : "kernel void at(global int *in, global long *out) { *out = (long)&in[1]; }");
}

SCENARIO(result_never_computed, UNWRITTEN, .says = {"clEnqueueReadBuffer reads the buffer"})
{
    cl_int result[COUNT];
    cl_mem out = create_unwritten(CL_MEM_WRITE_ONLY);
    if (!faulty)
        LAUNCH(queue, make_fill_kernel(out, 1));
    BLAME(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, result, 0, NULL, NULL));
    finish_with(out);
}

SCENARIO(unwritten_buffer_mapped_for_reading, UNWRITTEN)
{
    cl_mem buffer = create_unwritten(0);
    cl_map_flags flags = faulty ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
    void *mapped = BLAME(clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, NULL));
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    finish_with(buffer);
}

SCENARIO(copy_of_nothing_read_back, UNWRITTEN)
{
    cl_int result[COUNT];
    cl_mem source = create_unwritten(0), copy = create_unwritten(0);
    if (!faulty)
        fill(source);
    clEnqueueCopyBuffer(queue, source, copy, 0, 0, BYTES, 0, NULL, NULL);
    BLAME(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, BYTES, result, 0, NULL, NULL));
    finish_with(source);
    finish_with(copy);
}

SCENARIO(parent_written_through_a_sub_buffer, UNWRITTEN, .says = {"sub-buffer"})
{
    cl_mem parent = create_unwritten(0);
    if (!faulty)
        fill(make_sub_buffer(parent, 0, BYTES));
    BLAME(LAUNCH(queue, make_copy_kernel(make_sub_buffer(parent, 0, BYTES), make_buffer(0, BYTES))));
    finish_with(parent);
}

SCENARIO(written_while_the_reader_waits)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem in = create_unwritten(0), out = make_buffer(0, BYTES);
    clEnqueueTask(queue, make_copy_kernel(in, out), 1, &gate, NULL);
    clEnqueueWriteBuffer(make_queue(0), in, CL_TRUE, 0, sizeof(cl_int), &(cl_int){4}, 0, NULL, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    finish_with(in);
    clReleaseEvent(gate);
}

SCENARIO(poison_is_not_a_write, UNWRITTEN, .options = "poison=1")
{
    cl_mem in = create_unwritten(0);
    if (!faulty)
        fill(in);
    BLAME(LAUNCH(queue, make_copy_kernel(in, make_buffer(0, BYTES))));
    finish_with(in);
}

/* Its write depends on the buffer, so that only the checksum can find it. */
static cl_kernel make_changing_kernel(cl_mem out)
{
    cl_kernel kernel = make_kernel("kernel void fill(global int *out) { if (!out[0]) out[get_global_id(0) | 1] = 3; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, out));
    return kernel;
}

SCENARIO(read_only_buffer_changed, READ_ONLY_WRITTEN,
         .says = {"kernel 'fill' changes the 1024-byte buffer of argument 0 'out', which is CL_MEM_READ_ONLY"})
{
    BLAME(LAUNCH(queue, make_changing_kernel(make_buffer(faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, BYTES))));
    clFinish(queue);
}

SCENARIO(one_launch_of_many_changes_a_large_buffer, READ_ONLY_WRITTEN)
{
    cl_mem buffer = make_buffer(CL_MEM_READ_ONLY, LARGE + 1);
    cl_kernel kernel =
        make_kernel("kernel void poke(global char *in, int place) { if (place >= 0 && !*in) in[place] = 1; }");
    SET_ARGUMENT(kernel, 0, buffer);
    for (int i = 0; i < 10; i++) {
        cl_int place = faulty && i == 6 ? LARGE : -1;
        SET_ARGUMENT(kernel, 1, place);
        BLAME(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    }
    clFinish(queue);
}

SCENARIO(read_only_host_memory_changed, READ_ONLY_WRITTEN, .says = {"or else the host changed"})
{
    static _Alignas(PART) cl_int data[COUNT];
    cl_mem buffer = clCreateBuffer(context, (faulty ? CL_MEM_READ_ONLY : 0) | CL_MEM_USE_HOST_PTR, BYTES, data, NULL);
    BLAME(LAUNCH(queue, make_changing_kernel(buffer)));
    finish_with(buffer);
}

static void CL_CALLBACK unmap_pages(cl_mem buffer, void *pages)
{
    (void)buffer;
    munmap(pages, LARGE);
}

SCENARIO(host_memory_freed_by_the_destructor)
{
    cl_mem out = make_buffer(0, BYTES);
    cl_kernel kernel = make_kernel("kernel void move(global int *in, global int *out) { *out = *in; }");
    for (cl_int i = 0; i < 20; i++) {
        cl_int *pages = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *pages = i;
        cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, LARGE, pages, NULL);
        clSetMemObjectDestructorCallback(in, unmap_pages, pages);
        EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out));
        clEnqueueTask(queue, kernel, 0, NULL, NULL);
        clReleaseMemObject(in);
    }
    EXPECT(first_int(out) == 19);
}

SCENARIO(read_only_sub_buffer_changed, READ_ONLY_WRITTEN, .says = {"sub-buffer"})
{
    cl_mem part = clCreateSubBuffer(make_buffer(0, 2 * PART), faulty ? CL_MEM_READ_ONLY : 0,
                                    CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){PART, BYTES}, NULL);
    BLAME(LAUNCH(queue, make_fill_kernel(part, 3)));
    finish_with(part);
}

SCENARIO(read_only_buffer_rewritten_after_each_launch)
{
    cl_command_queue other = make_queue(0);
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, BYTES), out = make_buffer(0, BYTES);
    cl_kernel kernel = make_kernel("kernel void move(global int *in, global int *out) { *out = *in; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out));
    for (cl_int i = 1; i <= 200; i++) {
        cl_event launched;
        clEnqueueTask(queue, kernel, 0, NULL, &launched);
        clFlush(queue);
        clEnqueueWriteBuffer(other, in, CL_FALSE, 0, sizeof i, &i, 1, &launched, NULL);
        clFinish(other);
        clReleaseEvent(launched);
    }
    EXPECT(first_int(out) == 199);
}

SCENARIO(read_only_view_of_what_the_kernel_writes)
{
    cl_mem whole = make_buffer(0, BYTES);
    cl_mem view =
        clCreateSubBuffer(whole, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, BYTES}, NULL);
    cl_kernel kernel = make_kernel("kernel void next(global int *in, global int *out) { out[1] = *in + 1; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, view) && !SET_ARGUMENT(kernel, 1, whole));
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    finish_with(view);
}

static void expect_flags(cl_mem memory, cl_mem_flags expected)
{
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    EXPECT(flags == expected);
}

SCENARIO(poisoned_buffer, .options = "poison=1:disable=memory/unwritten")
{
    cl_float sums[COUNT];
    cl_mem buffer = create_unwritten(CL_MEM_READ_WRITE);
    cl_kernel kernel = make_kernel("kernel void add(global float *sums) { sums[get_global_id(0)] += 1; }");
    SET_ARGUMENT(kernel, 0, buffer);
    LAUNCH(queue, kernel);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, sums, 0, NULL, NULL);
    EXPECT(isnan(sums[0]) && isnan(sums[COUNT - 1]));
    expect_flags(buffer, CL_MEM_READ_WRITE);
    EXPECT(first_int(make_buffer(0, BYTES)) == 0);
    finish_with(buffer);
}

SCENARIO(poisoned_image, .options = "poison=1:disable=memory/unwritten")
{
    cl_float pixel[4];
    require_images();
    cl_mem image = make_image_of_type(CL_MEM_OBJECT_IMAGE2D_ARRAY, 5);
    clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){4, 4, 4}, (size_t[]){1, 1, 1}, 0, 0, pixel, 0, NULL, NULL);
    EXPECT(isnan(pixel[3]));
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(image, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    EXPECT(!(flags & CL_MEM_COPY_HOST_PTR));
}

SCENARIO(poisoned_svm, .options = "poison=1")
{
    double values[3];
    clEnqueueSVMMemcpy(queue, CL_TRUE, values, make_svm(sizeof values), sizeof values, 0, NULL, NULL);
    EXPECT(isnan(values[0]) && isnan(values[2]));
}
