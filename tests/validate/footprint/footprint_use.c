/* How kernels use their memory and their ids: unwritten parts, directions, restrict, dimensions, lost results, races.
 */
#include "harness/fixture.h"

static const char source[] =
    "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }\n"
    "kernel void copy(global int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }\n"
    "kernel void add(global int *in, global int *out) { out[get_global_id(0)] += in[get_global_id(0)]; }\n"
    "kernel void gather(global int *in, global int *out) { out[get_global_id(0)] = in[out[get_global_id(0)]]; }\n"
    "kernel void maybe(global const int *in, global int *out) { if (out[0] == 7) out[1] = in[0]; }\n"
    "kernel void scratch(global int *in, global int *out) {\n"
    "    size_t i = get_global_id(0); in[i] = 2; out[i] = in[i]; }\n"
    "kernel void halves(global const int *restrict in, global int *restrict out, int shift) {\n"
    "    out[get_global_id(0) + shift] = in[get_global_id(0)]; }\n"
    "kernel void plane(global int *out) { out[get_global_id(1) * 16 + get_global_id(0)] = 1; }\n"
    "kernel void edges(global int *out) { out[get_global_id(0) * 16] = out[get_global_id(0) * 16 + 15] = 2; }\n";

static cl_int zeros[COUNT];

static cl_mem written(void)
{
    return make_buffer(CL_MEM_READ_WRITE, BYTES);
}

static cl_mem unwritten(void)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
}

static cl_kernel kernel_on(const char *name, cl_mem first, cl_mem second)
{
    cl_kernel kernel = make_named_kernel(make_program(source, NULL), name);
    SET_ARGUMENT(kernel, 0, first);
    if (second)
        SET_ARGUMENT(kernel, 1, second);
    return kernel;
}

#define LAUNCH_PART(queue, kernel, first, count) \
    clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){first}, &(size_t){count}, NULL, 0, NULL, NULL)
#define LAUNCH_PLANE(kernel, dimensions, width, height) \
    clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, (size_t[]){width, height}, NULL, 0, NULL, NULL)
#define WRITE(queue, buffer, offset, size) \
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, zeros, 0, NULL, NULL)
#define READ(queue, buffer, offset, size) \
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, zeros, 0, NULL, NULL)
#define UNWRITTEN .rule = "memory/unwritten", .leaks = true

SCENARIO(upload_sized_in_elements, UNWRITTEN, .also = {"host/count-for-bytes"},
         .says = {"its bytes 256 to 1023", "multiply 256"})
{
    cl_mem in = unwritten();
    WRITE(queue, in, 0, faulty ? COUNT : BYTES);
    BLAME(LAUNCH(queue, kernel_on("copy", in, written())));
    clFinish(queue);
}

SCENARIO(earlier_kernel_wrote_too_little, UNWRITTEN, .says = {"its bytes 800 to 1023", "work-item 200"})
{
    cl_mem middle = unwritten();
    LAUNCH_PART(queue, kernel_on("fill", middle, NULL), 0, 200);
    BLAME(LAUNCH_PART(queue, kernel_on("copy", middle, written()), 0, faulty ? COUNT : 200));
    clFinish(queue);
}

/* More pieces than there are ranges to keep. */
SCENARIO(written_piece_by_piece, UNWRITTEN, .says = {"its bytes 512 to 767"})
{
    cl_mem in = unwritten();
    for (size_t parity = 0; parity < 2; parity++) {
        for (size_t at = 16 * parity; at < BYTES; at += 32) {
            if (!faulty || at < 512 || at >= 768)
                WRITE(queue, in, at, 16);
        }
    }
    BLAME(LAUNCH(queue, kernel_on("copy", in, written())));
    clFinish(queue);
}

SCENARIO(sum_added_to_unwritten_memory, UNWRITTEN, .says = {"argument 1 'out', which nothing has written"})
{
    BLAME(LAUNCH(queue, kernel_on(faulty ? "add" : "copy", written(), unwritten())));
    clFinish(queue);
}

SCENARIO(unwritten_memory_read_at_unknown_places, UNWRITTEN)
{
    cl_mem in = unwritten();
    if (!faulty)
        WRITE(queue, in, 0, sizeof(cl_int));
    BLAME(LAUNCH(queue, kernel_on("gather", in, written())));
    clFinish(queue);
}

SCENARIO(unwritten_memory_that_is_skipped_or_written_first, .leaks = true)
{
    LAUNCH(queue, kernel_on("maybe", unwritten(), written()));
    LAUNCH(queue, kernel_on("scratch", unwritten(), written()));
    clFinish(queue);
}

SCENARIO(read_only_buffer_is_written, .rule = "memory/read-only-written", .says = {"argument 1 'out'", "written here"})
{
    cl_mem read_only = make_buffer(CL_MEM_READ_ONLY, BYTES), other = written();
    BLAME(LAUNCH(queue, kernel_on("copy", faulty ? other : read_only, faulty ? read_only : other)));
    clFinish(queue);
}

SCENARIO(write_only_buffer_is_read, .rule = "arg/write-only-input", .says = {"both reads and writes"})
{
    BLAME(LAUNCH(queue, kernel_on(faulty ? "add" : "copy", written(), make_buffer(CL_MEM_WRITE_ONLY, BYTES))));
    clFinish(queue);
}

SCENARIO(restrict_pointers_meet, .rule = "arg/restrict", .says = {"'out'", "'in'"})
{
    cl_mem both = written();
    cl_int shift = faulty ? 127 : 128;
    cl_kernel kernel = kernel_on("halves", both, both);
    SET_ARGUMENT(kernel, 2, shift);
    BLAME(LAUNCH_PART(queue, kernel, 0, 128));
    clFinish(queue);
}

SCENARIO(dimension_is_not_used, .rule = "launch/unused-dimension", .says = {"dimension 1", "global size of 256"})
{
    BLAME(LAUNCH_PLANE(kernel_on("fill", written(), NULL), 2, 16, faulty ? 16 : 1));
    clFinish(queue);
}

SCENARIO(dimension_is_missing, .rule = "launch/missing-dimension", .says = {"dimension 1"})
{
    BLAME(LAUNCH_PLANE(kernel_on("plane", written(), NULL), faulty ? 1 : 2, 16, 16));
    clFinish(queue);
}

SCENARIO(result_is_overwritten, .rule = "memory/result-overwritten", .says = {"clEnqueueWriteBuffer overwrites"})
{
    cl_mem out = written();
    BLAME(LAUNCH(queue, kernel_on("fill", out, NULL)));
    if (!faulty)
        READ(queue, out, 0, BYTES);
    WRITE(queue, out, 0, BYTES);
}

SCENARIO(result_is_never_read, .rule = "memory/result-unread", .says = {"kernel 'copy'"})
{
    cl_mem in = written(), out = written();
    BLAME(LAUNCH(queue, kernel_on("copy", in, out)));
    READ(queue, faulty ? in : out, 0, BYTES);
}

SCENARIO(result_whose_read_is_refused, .rule = "range/out-of-bounds")
{
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    LAUNCH(queue, kernel_on("copy", written(), out));
    BLAME(READ(queue, out, faulty ? BYTES : 0, 4));
    clFinish(queue);
    clReleaseMemObject(out);
    EXPECT(!scenario_findings("memory/result-unread"));
}

SCENARIO(halo_is_fetched_beside_the_interior, .rule = "sync/race", .says = {"bytes 64 to 67"})
{
    cl_mem grid = written();
    LAUNCH_PART(queue, kernel_on("fill", grid, NULL), 16, COUNT - 32);
    BLAME(READ(make_queue(0), grid, 0, faulty ? 68 : 64));
    clFinish(queue);
}

SCENARIO(edge_columns_are_computed_beside_the_interior, .rule = "sync/race")
{
    cl_mem grid = written();
    size_t first[] = {1, 0}, interior[] = {faulty ? 15 : 14, 16};
    cl_command_queue other = make_queue(0);
    clEnqueueNDRangeKernel(queue, kernel_on("plane", grid, NULL), 2, first, interior, NULL, 0, NULL, NULL);
    BLAME(LAUNCH_PART(other, kernel_on("edges", grid, NULL), 0, 16));
    clFinish(other);
    clFinish(queue);
}

SCENARIO(input_is_replaced_while_it_is_gathered, .rule = "sync/race")
{
    cl_mem in = written();
    LAUNCH(queue, kernel_on("gather", in, written()));
    BLAME(faulty ? WRITE(make_queue(0), in, 0, BYTES) : READ(make_queue(0), in, 0, BYTES));
    clFinish(queue);
}
