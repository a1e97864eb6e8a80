/* What a program says through focal.h. */
#include "harness/fixture.h"

#include <focal.h>
#include <stdlib.h>

static cl_int data[2 * COUNT];

static void read_bytes(cl_mem buffer, size_t size)
{
    BLAME(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

SCENARIO(named_object, .rule = "range/out-of-bounds", .says = {"'weights[1]' was created here"})
{
    cl_mem buffers[2];
    for (size_t i = 0; i < 2; i++)
        buffers[i] = make_buffer(CL_MEM_READ_WRITE, BYTES);
    focal_name_object(buffers[1], "weights[1]");
    focal_name_object(buffers[0], "weights[0]");
    read_bytes(buffers[1], faulty ? 2 * BYTES : BYTES);
}

SCENARIO(read_past_size_in_use, .rule = "range/out-of-bounds", .says = {"only 1000 of the buffer's 1024 bytes"})
{
    cl_mem block = make_buffer(CL_MEM_READ_WRITE, BYTES);
    focal_set_size_in_use(block, 1000);
    clEnqueueFillBuffer(queue, block, data, sizeof *data, 0, BYTES, 0, NULL, NULL);
    if (!faulty)
        focal_set_size_in_use(block, SIZE_MAX);
    read_bytes(block, BYTES);
}

SCENARIO(kernel_past_size_in_use, .rule = "memory/overflow")
{
    cl_mem block = make_buffer(CL_MEM_READ_WRITE, 2 * BYTES);
    focal_set_size_in_use(block, faulty ? BYTES / 2 : BYTES);
    cl_kernel kernel = make_fill_kernel(block, 1);
    BLAME(LAUNCH(queue, kernel));
    EXPECT(first_int(block) == 1);
}

SCENARIO(each_test_has_its_findings, .rule = "range/out-of-bounds", .says = {"first"})
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    for (uint64_t test = 1; test <= 2; test++) {
        focal_label_test(test == 1 ? "first" : "first again");
        for (int i = 0; i < 3; i++)
            read_bytes(buffer, faulty ? 2 * BYTES : BYTES);
        struct focal_counts counts = focal_count_findings();
        EXPECT(counts.errors == test * faulty && counts.repeats == 2 * test * faulty && !counts.warnings);
    }
    focal_label_test(NULL);
}

SCENARIO(agrees_with_environment, .rule = NULL)
{
    EXPECT(focal_is_active() == (getenv("OPENCL_LAYERS") != NULL));
    focal_name_object(NULL, "nothing");
    focal_name_object(data, "no object");
    focal_name_object(queue, NULL);
    focal_set_size_in_use(queue, 1);
    focal_label_test("a test");
    EXPECT(focal_count_findings().errors == 0);
}
