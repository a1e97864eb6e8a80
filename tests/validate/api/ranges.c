/* Transfers that leave their allocation, and copies that overlap. Each correct variant ends on the last byte. */
#include "harness/fixture.h"

#include <stdint.h>
#include <string.h>

enum { SIDE = 8, PIXEL = 4 * sizeof(cl_float), ROW = 64, ROWS = BYTES / ROW };

#define SIZES(...) ((const size_t[3]){__VA_ARGS__})
#define CORNER SIZES(0, 0, 0)
#define NO_EVENTS 0, NULL, NULL

static unsigned char host[16 * BYTES];
static const cl_float colour[4];

static cl_mem new_buffer(void)
{
    return make_buffer(0, BYTES);
}

static cl_mem new_image(void)
{
    return make_image(0, SIDE, SIDE, 0);
}

static void unmap(cl_mem memory, void *pointer)
{
    if (pointer)
        clEnqueueUnmapMemObject(queue, memory, pointer, NO_EVENTS);
    clFinish(queue);
}

SCENARIO(read_past_end, .rule = "range/out-of-bounds",
         .says = {"reads 1009 bytes at offset 16", "buffer has 1024 bytes", "created here"})
{
    cl_int status = BLAME(clEnqueueReadBuffer(queue, new_buffer(), CL_TRUE, 16, BYTES - 16 + faulty, host, NO_EVENTS));
    EXPECT(status == (faulty ? CL_INVALID_VALUE : CL_SUCCESS));
}

SCENARIO(created_with_a_count, .rule = "range/out-of-bounds",
         .says = {"writes 1024 bytes", "has 256 bytes", "exactly 4 times", "count of elements"})
{
    BLAME(clEnqueueWriteBuffer(queue, make_buffer(0, faulty ? COUNT : BYTES), CL_TRUE, 0, BYTES, host, NO_EVENTS));
}

SCENARIO(created_with_the_size_of_a_pointer, .rule = "range/out-of-bounds", .says = {"sizeof a pointer"})
{
    cl_mem buffer = make_buffer(0, faulty ? sizeof(void *) : BYTES);
    BLAME(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1000, host, NO_EVENTS));
}

SCENARIO(whole_size_at_an_offset, .rule = "range/out-of-bounds", .says = {"subtract the offset"})
{
    BLAME(clEnqueueReadBuffer(queue, new_buffer(), CL_TRUE, BYTES / 2, faulty ? BYTES : BYTES / 2, host, NO_EVENTS));
}

SCENARIO(second_half_of_a_buffer_too_small, .rule = "range/out-of-bounds", .says = {"starts where the buffer ends"})
{
    cl_mem buffer = make_buffer(0, faulty ? BYTES : 2 * BYTES);
    BLAME(clEnqueueReadBuffer(queue, buffer, CL_TRUE, BYTES, BYTES, host, NO_EVENTS));
}

SCENARIO(negative_offset, .rule = "range/out-of-bounds", .says = {"(-4)", "offset looks like a negative"},
         .dangerous = true)
{
    BLAME(clEnqueueReadBuffer(queue, new_buffer(), CL_TRUE, faulty ? (size_t)-4 : 4, 16, host, NO_EVENTS));
}

SCENARIO(negative_size, .rule = "range/out-of-bounds", .says = {"(-8)", "size looks like a negative"},
         .dangerous = true)
{
    BLAME(clEnqueueWriteBuffer(queue, new_buffer(), CL_TRUE, 16, faulty ? (size_t)-8 : 8, host, NO_EVENTS));
}

SCENARIO(negative_int_as_unsigned, .rule = "range/out-of-bounds", .says = {"(-4)", "offset looks like a negative"})
{
    BLAME(clEnqueueReadBuffer(queue, new_buffer(), CL_TRUE, faulty ? (cl_uint)-4 : 4, 16, host, NO_EVENTS));
}

SCENARIO(copy_from_past_end, .rule = "range/out-of-bounds", .says = {"clEnqueueCopyBuffer reads"})
{
    BLAME(clEnqueueCopyBuffer(queue, new_buffer(), make_buffer(0, 2 * BYTES), faulty, 0, BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(copy_to_past_end, .rule = "range/out-of-bounds", .says = {"clEnqueueCopyBuffer writes"})
{
    BLAME(clEnqueueCopyBuffer(queue, make_buffer(0, 2 * BYTES), new_buffer(), 0, faulty, BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(fill_past_end, .rule = "range/out-of-bounds", .says = {"clEnqueueFillBuffer writes 1028 bytes"})
{
    BLAME(clEnqueueFillBuffer(queue, new_buffer(), colour, 4, 0, faulty ? BYTES + 4 : BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(map_past_end, .rule = "range/out-of-bounds", .says = {"maps 1024 bytes at offset 1"})
{
    cl_mem buffer = new_buffer();
    unmap(buffer, BLAME(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, faulty, BYTES, NO_EVENTS, NULL)));
}

SCENARIO(past_sub_buffer_within_parent, .rule = "range/out-of-bounds", .says = {"sub-buffer has 1024 bytes"})
{
    cl_mem part = make_sub_buffer(make_buffer(0, 4 * BYTES), BYTES, BYTES);
    BLAME(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, BYTES + faulty, host, NO_EVENTS));
}

SCENARIO(parents_offset_for_sub_buffer, .rule = "range/out-of-bounds", .says = {"count from its own start"})
{
    cl_mem part = make_sub_buffer(make_buffer(0, 4 * BYTES), 2 * BYTES, BYTES);
    BLAME(clEnqueueReadBuffer(queue, part, CL_TRUE, faulty ? 2 * BYTES : 0, BYTES, host, NO_EVENTS));
}

static cl_mem create_part(size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    return BLAME(clCreateSubBuffer(make_buffer(0, 2 * BYTES), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

SCENARIO(sub_buffer_past_parent, .rule = "range/out-of-bounds", .says = {"takes 1025 bytes"}, .leaks = true)
{
    skip_on("NVIDIA", "the driver accepts such a sub-buffer");
    EXPECT(!create_part(BYTES, BYTES + faulty) == faulty);
}

SCENARIO(sub_buffer_wraps, .rule = "range/out-of-bounds", .leaks = true)
{
    skip_on("rusticl", "the driver aborts on the sum");
    create_part(BYTES, faulty ? SIZE_MAX - BYTES + 2 : 2);
}

SCENARIO(sub_buffer_misaligned, .rule = "range/misaligned", .says = {"offset 4", "multiple of"}, .leaks = true)
{
    create_part(faulty ? 4 : BYTES, 4);
}

static void read_rectangle(const size_t *origin, const size_t *region, size_t row, size_t slice)
{
    cl_mem buffer = new_buffer();
    BLAME(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, CORNER, region, row, slice, 0, 0, host, NO_EVENTS));
}

SCENARIO(last_row_needs_no_padding, .rule = "range/out-of-bounds", .says = {"16 rows of 9 bytes", "takes 1025 bytes"})
{
    read_rectangle(SIZES(ROW - 8, 0, 0), SIZES(8 + faulty, ROWS, 1), ROW, 0);
}

SCENARIO(one_slice_too_many, .rule = "range/out-of-bounds", .says = {"5 slices of 2 rows"})
{
    read_rectangle(SIZES(0, 2, 0), SIZES(8, 2, 4 + faulty), ROW, BYTES / 4);
}

SCENARIO(height_in_bytes, .rule = "range/out-of-bounds", .says = {"4096 bytes", "only the width"})
{
    read_rectangle(CORNER, SIZES(ROW, faulty ? ROWS * sizeof(cl_int) : ROWS, 1), 0, 0);
}

SCENARIO(pitch_wraps, .rule = "range/out-of-bounds", .dangerous = true)
{
    read_rectangle(CORNER, SIZES(8, 5, 1), faulty ? SIZE_MAX / 4 + 1 : ROW, 0);
}

SCENARIO(origin_wraps, .rule = "range/out-of-bounds", .dangerous = true)
{
    read_rectangle(SIZES(0, faulty ? SIZE_MAX / ROW + 1 : 1, 0), SIZES(8, 2, 1), ROW, 0);
}

SCENARIO(write_rectangle_past_end, .rule = "range/out-of-bounds", .says = {"clEnqueueWriteBufferRect writes"})
{
    const size_t origin[3] = {0, faulty, 0}, region[3] = {8, ROWS, 1};
    BLAME(
        clEnqueueWriteBufferRect(queue, new_buffer(), CL_TRUE, origin, CORNER, region, ROW, 0, 0, 0, host, NO_EVENTS));
}

static void copy_rectangle(cl_mem from, cl_mem to, const size_t *origin, const size_t *region)
{
    BLAME(clEnqueueCopyBufferRect(queue, from, to, CORNER, origin, region, ROW, 0, ROW, 0, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(copy_rectangle_past_end, .rule = "range/out-of-bounds", .says = {"clEnqueueCopyBufferRect writes"})
{
    copy_rectangle(new_buffer(), new_buffer(), SIZES(0, faulty, 0), SIZES(8, ROWS, 1));
}

SCENARIO(columns_overlap, .rule = "range/overlap", .says = {"16 rows of 32 bytes", "offsets 0 and 31"})
{
    cl_mem buffer = new_buffer();
    copy_rectangle(buffer, buffer, SIZES(ROW / 2 - faulty, 0, 0), SIZES(ROW / 2, ROWS, 1));
}

SCENARIO(copy_overlaps, .rule = "range/overlap", .says = {"reads bytes 511 to 1022", "writes bytes 0 to 511"})
{
    cl_mem buffer = new_buffer();
    cl_int status = BLAME(clEnqueueCopyBuffer(queue, buffer, buffer, BYTES / 2 - faulty, 0, BYTES / 2, NO_EVENTS));
    EXPECT(status == (faulty ? CL_MEM_COPY_OVERLAP : CL_SUCCESS));
    clFinish(queue);
}

SCENARIO(sub_buffers_overlap, .rule = "range/overlap", .says = {"bytes 1024 to 3071", "sub-buffer"})
{
    cl_mem parent = make_buffer(0, 4 * BYTES), low = make_sub_buffer(parent, 0, 2 * BYTES);
    cl_mem high = make_sub_buffer(parent, faulty ? BYTES : 2 * BYTES, 2 * BYTES);
    BLAME(clEnqueueCopyBuffer(queue, low, high, 0, 0, 2 * BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(sub_buffer_overlaps_parent, .rule = "range/overlap")
{
    cl_mem parent = make_buffer(0, 2 * BYTES), part = make_sub_buffer(parent, BYTES, BYTES);
    BLAME(clEnqueueCopyBuffer(queue, parent, part, faulty, 0, BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(image_width_in_bytes, .rule = "range/image-region", .says = {"in pixels, not bytes", "created here"})
{
    const size_t region[3] = {faulty ? SIDE * PIXEL : SIDE, SIDE, 1};
    BLAME(clEnqueueReadImage(queue, new_image(), CL_TRUE, CORNER, region, 0, 0, host, NO_EVENTS));
}

SCENARIO(image_sides_swapped, .rule = "range/image-region", .says = {"swapped"})
{
    skip_on("rusticl", "the driver writes past the image");
    const size_t *region = faulty ? SIZES(2, SIDE, 1) : SIZES(SIDE, 2, 1);
    BLAME(clEnqueueWriteImage(queue, make_image(0, SIDE, 2, 0), CL_TRUE, CORNER, region, 0, 0, host, NO_EVENTS));
}

SCENARIO(image_origin_wraps, .rule = "range/image-region", .dangerous = true)
{
    const size_t origin[3] = {faulty ? SIZE_MAX : 1, 0, 0}, region[3] = {2, 2, 1};
    BLAME(clEnqueueWriteImage(queue, new_image(), CL_TRUE, origin, region, 0, 0, host, NO_EVENTS));
}

SCENARIO(every_type_of_image_in_every_dimension, .rule = "range/image-region", .options = "print_repeats=1",
         .driver = "plain")
{
    static const struct {
        cl_mem_object_type type;
        size_t extent[3];
    } images[] = {{CL_MEM_OBJECT_IMAGE1D, {SIDE, 1, 1}},
                  {CL_MEM_OBJECT_IMAGE1D_BUFFER, {SIDE, 1, 1}},
                  {CL_MEM_OBJECT_IMAGE1D_ARRAY, {SIDE, SIDE, 1}},
                  {CL_MEM_OBJECT_IMAGE2D, {SIDE, SIDE, 1}},
                  {CL_MEM_OBJECT_IMAGE2D_ARRAY, {SIDE, SIDE, SIDE}},
                  {CL_MEM_OBJECT_IMAGE3D, {SIDE, SIDE, SIDE}}};
    const size_t count = sizeof images / sizeof *images;
    for (size_t i = 0; i < count; i++) {
        cl_mem image = make_image_of_type(images[i].type, SIDE);
        for (size_t dimension = 0; dimension < 3; dimension++) {
            size_t origin[3] = {0};
            origin[dimension] = faulty;
            BLAME(clEnqueueFillImage(queue, image, colour, origin, images[i].extent, NO_EVENTS));
        }
    }
    clFinish(queue);
    EXPECT(scenario_findings("range/image-region") == (faulty ? 3 * count : 0));
}

SCENARIO(map_past_image, .rule = "range/image-region", .says = {"clEnqueueMapImage", "(0, 1, 0)"})
{
    size_t row = 0, origin[3] = {0, faulty, 0}, all[3] = {SIDE, SIDE, 1};
    cl_mem image = new_image();
    void *map = BLAME(clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin, all, &row, NULL, NO_EVENTS, NULL));
    unmap(image, map);
}

SCENARIO(copy_to_smaller_image, .rule = "range/image-region", .says = {"clEnqueueCopyImage"})
{
    cl_mem to = make_image(0, SIDE, SIDE - faulty, 0);
    BLAME(clEnqueueCopyImage(queue, new_image(), to, CORNER, CORNER, SIZES(SIDE, SIDE, 1), NO_EVENTS));
    clFinish(queue);
}

SCENARIO(image_to_smaller_buffer, .rule = "range/out-of-bounds", .says = {"writes 1024 bytes at offset 16"})
{
    const size_t all[3] = {SIDE, SIDE, 1};
    BLAME(clEnqueueCopyImageToBuffer(queue, new_image(), new_buffer(), CORNER, all, faulty ? PIXEL : 0, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(smaller_buffer_to_image, .rule = "range/out-of-bounds", .says = {"reads 1024 bytes", "has 256 bytes"})
{
    cl_mem buffer = make_buffer(0, faulty ? BYTES / 4 : BYTES);
    BLAME(clEnqueueCopyBufferToImage(queue, buffer, new_image(), 0, CORNER, SIZES(SIDE, SIDE, 1), NO_EVENTS));
    clFinish(queue);
}

SCENARIO(image_copy_overlaps, .rule = "range/overlap", .says = {"same image"})
{
    cl_mem image = new_image();
    const size_t origin[3] = {SIDE / 2 - faulty, 1, 0}, region[3] = {SIDE / 2, SIDE - 1, 1};
    BLAME(clEnqueueCopyImage(queue, image, image, CORNER, origin, region, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(svm_copy_past_end, .rule = "range/out-of-bounds", .says = {"at offset 16", "SVM allocation has 1024 bytes"},
         .dangerous = true)
{
    char *shared = make_svm(BYTES);
    memset(host, 0x5a, BYTES); /* what the command changes is not taken for a store by the host */
    BLAME(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 16, host, BYTES - 16 + faulty, NO_EVENTS));
}

SCENARIO(svm_fill_past_end, .rule = "range/out-of-bounds", .says = {"count of elements"}, .dangerous = true)
{
    BLAME(clEnqueueSVMMemFill(queue, make_svm(faulty ? COUNT : BYTES), colour, 4, BYTES, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(svm_map_past_end, .rule = "range/out-of-bounds", .says = {"maps 1025 bytes"}, .dangerous = true)
{
    void *shared = make_svm(BYTES);
    if (BLAME(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES + faulty, NO_EVENTS)) == CL_SUCCESS)
        clEnqueueSVMUnmap(queue, shared, NO_EVENTS);
    clFinish(queue);
}

SCENARIO(svm_migration_past_end, .rule = "range/out-of-bounds", .dangerous = true)
{
    const void *shared = make_svm(BYTES);
    BLAME(clEnqueueSVMMigrateMem(queue, 1, &shared, &(size_t){BYTES + faulty}, 0, NO_EVENTS));
    clFinish(queue);
}

SCENARIO(buffer_read_into_smaller_svm, .rule = "range/out-of-bounds", .says = {"SVM allocation has 1023 bytes"},
         .dangerous = true)
{
    BLAME(clEnqueueReadBuffer(queue, new_buffer(), CL_TRUE, 0, BYTES, make_svm(BYTES - faulty), NO_EVENTS));
}

SCENARIO(svm_copy_overlaps, .rule = "range/overlap", .says = {"same SVM allocation"}, .dangerous = true)
{
    char *shared = make_svm(BYTES);
    clEnqueueSVMMemFill(queue, shared, colour, 4, BYTES, NO_EVENTS);
    clFinish(queue);
    BLAME(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + BYTES / 2 - faulty, shared, BYTES / 2, NO_EVENTS));
}

SCENARIO(svm_copy_of_host_memory_overlaps, .rule = "range/overlap", .says = {"64 bytes", "63 bytes apart"},
         .driver = "plain", .dangerous = true)
{
    BLAME(clEnqueueSVMMemcpy(queue, CL_TRUE, host + 64 - faulty, host, 64, NO_EVENTS));
}

/* The specification allows this of a buffer that uses host memory, if it is idle and the call blocks. */
SCENARIO(buffer_read_into_its_own_memory, .rule = NULL, .leaks = true)
{
    void *shared = make_svm(BYTES);
    clEnqueueSVMMemFill(queue, shared, colour, 4, BYTES, NO_EVENTS);
    clFinish(queue);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, shared, NULL);
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, shared, NO_EVENTS) == CL_SUCCESS);
    clReleaseMemObject(buffer);
}
