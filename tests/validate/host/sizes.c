/* Host pointers against the variables and heap blocks that they point into. */
#include "kernels.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>

SCENARIO(read_overruns_array, .rule = "host/overflow", .says = {"writes 1024 bytes", "'result'", "only 1016"},
         .dangerous = true)
{
    cl_int result[COUNT - 2];
    BLAME(READ(make_buffer(CL_MEM_READ_WRITE, BYTES), faulty ? BYTES : sizeof result, result));
    EXPECT(result[0] == 0);
}

SCENARIO(write_starts_too_late, .rule = "host/overflow", .says = {"only 512 of its 2048 bytes left"}, .dangerous = true)
{
    static cl_int rows[4][COUNT / 2];
    BLAME(WRITE(make_buffer(CL_MEM_READ_WRITE, BYTES), BYTES, rows[faulty ? 3 : 2]));
}

SCENARIO(array_in_struct_overrun, .rule = "host/overflow", .says = {"'device_info.name'", "only 16"})
{
    struct {
        cl_uint units;
        char name[16];
        char vendor[256];
    } device_info;
    BLAME(clGetDeviceInfo(device, CL_DEVICE_PROFILE, faulty ? 64 : 16, device_info.name, NULL));
}

SCENARIO(variable_length_array, .rule = "host/overflow", .says = {"'result'", "only 1008"}, .dangerous = true)
{
    NEEDS_UNOPTIMISED_CODE();
#ifdef __clang__
    scenario_skip("clang does not say where the array is");
#endif
    cl_int result[faulty ? COUNT / 4 - 1 : COUNT / 4][4];
    BLAME(READ(make_buffer(CL_MEM_READ_WRITE, BYTES), BYTES, result));
}

SCENARIO(address_of_pointer, .rule = "host/address-of-pointer", .says = {"'data' (cl_int *)"}, .dangerous = true)
{
    cl_int *data = calloc(1, BYTES);
    BLAME(WRITE(make_buffer(CL_MEM_READ_WRITE, BYTES), BYTES, EITHER(&data, data)));
    free(data);
}

SCENARIO(count_for_bytes, .rule = "host/count-for-bytes", .says = {"moves 256 bytes", "'result'"})
{
    cl_int result[COUNT];
    BLAME(READ(make_buffer(CL_MEM_READ_WRITE, BYTES), faulty ? COUNT : BYTES, result));
    EXPECT(result[0] == 0);
}

SCENARIO(count_for_bytes_on_heap, .rule = "host/count-for-bytes", .says = {"256 * 4"}, .full = true)
{
    NEEDS_UNOPTIMISED_CODE();
    float *data = calloc(COUNT, sizeof *data);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (int i = 0; i < 2; i++)
        BLAME(WRITE(buffer, faulty ? COUNT : BYTES, data));
    free(data);
}

SCENARIO(transfers_of_many_sizes, .rule = NULL)
{
    static cl_int rising[COUNT], falling[COUNT];
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (size_t step = 0; step < 8; step++) {
        WRITE(buffer, (size_t)BYTES / 8 << step / 2, rising);
        WRITE(buffer, (size_t)BYTES >> step / 2, falling);
    }
}

SCENARIO(first_of_four_elements, .rule = NULL)
{
    cl_int four[4];
    READ(make_buffer(CL_MEM_READ_WRITE, sizeof four), sizeof *four, four);
}

SCENARIO(transfer_in_quarters, .rule = NULL)
{
    cl_int fixed[COUNT] = {0};
    cl_int *allocated = calloc(1, BYTES);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (size_t i = 0; i < 8; i++) {
        size_t first = i % 4 * COUNT / 4;
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, first * 4, BYTES / 4, fixed + first, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, first * 4, BYTES / 4, allocated + first, 0, NULL, NULL);
    }
    free(allocated);
}

SCENARIO(query_overruns_variable, .rule = "host/overflow", .says = {"'narrow'"}, .dangerous = true)
{
    static cl_uint narrow;
    static size_t wide;
    BLAME(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof wide, EITHER(&narrow, &wide), NULL));
}

SCENARIO(query_fills_half, .rule = "host/partly-filled", .says = {"stores 4 bytes", "'wide' is cl_ulong"})
{
    cl_ulong wide;
    cl_uint exact;
    BLAME(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, faulty ? 8 : 4, EITHER(&wide, &exact), NULL));
}

SCENARIO(work_size_too_short, .rule = "host/overflow", .says = {"2 elements", "'length'"}, .dangerous = true)
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    size_t length = 1, both[2] = {1, 1};
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, EITHER(&length, both), NULL, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(work_size_of_ints, .rule = "host/element-width", .says = {"'ints[0]' is int"})
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    int ints[2] = {1, 0};
    size_t length = 1;
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, EITHER(ints, &length), NULL, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(other_things_as_wide_as_a_size, .rule = NULL)
{
    cl_int pattern[2] = {1, 2};
    make_image(CL_MEM_READ_WRITE, 4, 4, 0);
    clEnqueueFillBuffer(queue, make_buffer(CL_MEM_READ_WRITE, BYTES), pattern, sizeof pattern, 0, BYTES, 0, NULL, NULL);
    clFinish(queue);
}

static void create_program(const char *source)
{
    clReleaseProgram(BLAME(clCreateProgramWithSource(context, 1, &source, NULL, NULL)));
}

SCENARIO(embedded_source_unterminated, .rule = "host/unterminated", .says = {"'embedded'"}, .dangerous = true)
{
    static const char embedded[] = {'/', '/', '\n'};
    create_program(faulty ? embedded : "//\n");
}

SCENARIO(loaded_source_unterminated, .rule = "host/unterminated", .says = {"3 bytes"}, .full = true, .dangerous = true)
{
    char *source = calloc(1, faulty ? 3 : 4);
    memset(source, ' ', 3);
    create_program(source);
    free(source);
}

SCENARIO(block_too_small, .rule = "host/overflow", .says = {"only 256 bytes", "allocated here"}, .full = true,
         .dangerous = true)
{
    cl_int *data = calloc(1, faulty ? COUNT : BYTES);
    BLAME(WRITE(make_buffer(CL_MEM_READ_WRITE, BYTES), BYTES, data));
    free(data);
}

SCENARIO(block_freed, .rule = "host/freed", .says = {"1024 bytes", "freed here"}, .full = true, .dangerous = true)
{
    void *volatile data = calloc(1, BYTES);
    free(faulty ? data : NULL);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): that is the fault */
    BLAME(WRITE(make_buffer(CL_MEM_READ_WRITE, BYTES), BYTES, data));
    free(faulty ? NULL : data);
}

SCENARIO(parts_that_stand_for_more, .rule = NULL)
{
    static struct {
        cl_int count;
        cl_int values[];
    } flexible = {3, {1, 2, 3}};
    struct {
        char tag[8];
        float weights[4];
        cl_int sizes[4], rest[8];
    } record = {0};
    void *pointers[2] = {0};
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, 100);
    WRITE(buffer, 16, &flexible);
    WRITE(buffer, 12, flexible.values);
    WRITE(buffer, sizeof record - 4, record.tag);
    WRITE(buffer, sizeof record.weights + sizeof record.sizes, record.weights);
    WRITE(buffer, sizeof(void *), &pointers[1]);
}

SCENARIO(frames_that_move, .rule = NULL)
{
    _Alignas(128) cl_int aligned[COUNT];
    cl_int small = 0;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (size_t size = 16; size <= BYTES; size *= 8) {
        READ(buffer, size, alloca(size));
        READ(buffer, sizeof aligned, aligned);
        READ(buffer, sizeof small, &small);
    }
}

SCENARIO(frame_that_is_realigned, .rule = NULL)
{
    _Alignas(128) cl_int aligned[COUNT];
    cl_int small = 0;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    READ(buffer, sizeof aligned, aligned);
    READ(buffer, sizeof aligned - 64, aligned + 16);
    READ(buffer, sizeof small, &small);
}
