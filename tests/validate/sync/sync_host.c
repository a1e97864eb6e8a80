/* Host memory that commands use after their call has returned. */
#include "order/commands.h"

#include <stdlib.h>

static cl_int result[COUNT];

/* The test driver runs a command at once, so that the faulty variants on it do no real harm. */
#define HARMLESS .full = true, .driver = "plain"

SCENARIO(read_never_awaited, .rule = "sync/read-not-awaited", .driver = "plain")
{
    BLAME(READ(queue, plain_buffer(), CL_FALSE, result, NO_WAIT, NULL));
    faulty ? clFlush(queue) : clFinish(queue);
}

SCENARIO(wrong_event_awaited, .rule = "sync/read-not-awaited", .driver = "plain", .leaks = true)
{
    cl_mem buffer = plain_buffer();
    cl_event filled, read;
    FILL(queue, buffer, NO_WAIT, &filled);
    BLAME(READ(queue, buffer, CL_FALSE, result, NO_WAIT, &read));
    clWaitForEvents(1, faulty ? &filled : &read);
}

SCENARIO(source_reused_in_a_loop, .rule = "sync/source-changed", .full = true, .says = {"was changed", "clFinish"})
{
    cl_int data[COUNT] = {0};
    for (int i = 0; i < 3; i++) {
        data[COUNT - 1] = i;
        BLAME(WRITE(queue, plain_buffer(), faulty ? CL_FALSE : CL_TRUE, data, NO_WAIT, NULL));
    }
    clFinish(queue);
}

SCENARIO(rectangle_source_changed, .rule = "sync/source-changed", .full = true)
{
    char grid[16][64] = {0};
    size_t zero[3] = {0}, left[3] = {32, 16, 1};
    cl_mem buffer = plain_buffer();
    BLAME(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, zero, zero, left, 0, 0, 64, 0, grid, NO_WAIT, NULL));
    grid[5][faulty ? 31 : 32] = 1;
    clFinish(queue);
}

SCENARIO(staging_refilled_too_early, .rule = "sync/source-changed", .full = true, .leaks = true)
{
    cl_mem pinned = make_buffer(CL_MEM_ALLOC_HOST_PTR, BYTES);
    cl_int *staging = MAP(pinned, CL_MAP_WRITE);
    cl_event sent;
    staging[0] = 1;
    BLAME(WRITE(queue, plain_buffer(), CL_FALSE, staging, NO_WAIT, &sent));
    faulty ? clFlush(queue) : clWaitForEvents(1, &sent);
    staging[0] = 2;
    clFinish(queue);
    UNMAP(pinned, staging);
    clFinish(queue);
}

SCENARIO(source_freed, .rule = "sync/host-memory-gone", HARMLESS, .says = {"source", "was freed", "freed here"})
{
    cl_int *data = calloc(1, BYTES);
    BLAME(WRITE(queue, plain_buffer(), faulty ? CL_FALSE : CL_TRUE, data, NO_WAIT, NULL));
    free(data);
    clFinish(queue);
}

SCENARIO(destination_freed, .rule = "sync/host-memory-gone", HARMLESS, .says = {"destination", "was freed"})
{
    cl_int *data = malloc(BYTES);
    BLAME(READ(queue, plain_buffer(), faulty ? CL_FALSE : CL_TRUE, data, NO_WAIT, NULL));
    free(data);
    clFinish(queue);
}

static void read_into_local(cl_bool blocking)
{
    cl_int local[COUNT];
    BLAME(READ(queue, plain_buffer(), blocking, local, NO_WAIT, NULL));
}

SCENARIO(destination_out_of_scope, .rule = "sync/host-memory-gone", HARMLESS, .says = {"destination", "out of scope"})
{
    read_into_local(faulty ? CL_FALSE : CL_TRUE);
    clFinish(queue);
}

static void write_from_local(cl_bool blocking)
{
    cl_int local[COUNT] = {1};
    BLAME(WRITE(queue, plain_buffer(), blocking, local, NO_WAIT, NULL));
}

SCENARIO(source_out_of_scope, .rule = "sync/host-memory-gone", HARMLESS, .says = {"source", "out of scope"})
{
    write_from_local(faulty ? CL_FALSE : CL_TRUE);
    first_int(plain_buffer());
}

SCENARIO(backing_freed_then_used, .rule = "sync/backing-gone", HARMLESS, .says = {"was freed"}, .dangerous = true)
{
    cl_int *data = calloc(1, BYTES);
    cl_mem buffer = clCreateBuffer(context, faulty ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, BYTES, data, NULL);
    free(data);
    BLAME(LAUNCH(queue, make_fill_kernel(buffer, 1)));
    clFinish(queue);
    clReleaseMemObject(buffer);
}

SCENARIO(backing_freed_then_released, .rule = "sync/backing-gone", HARMLESS, .says = {"freed here"})
{
    cl_int *data = calloc(1, BYTES);
    cl_mem buffer = buffer_on(data);
    COPY(queue, buffer, plain_buffer(), NO_WAIT, NULL);
    BLAME(COPY(queue, buffer, plain_buffer(), NO_WAIT, NULL));
    faulty ? clFlush(queue) : clFinish(queue);
    free(data);
    clFinish(queue);
    EXPECT(scenario_findings("sync/backing-gone") == faulty);
    clReleaseMemObject(buffer);
}

SCENARIO(backing_freed_under_a_command, .rule = "sync/backing-gone", HARMLESS, .says = {"release does not wait"})
{
    cl_int *data = calloc(1, BYTES);
    cl_mem buffer = buffer_on(data);
    BLAME(COPY(queue, buffer, plain_buffer(), NO_WAIT, NULL));
    clReleaseMemObject(buffer);
    faulty ? clFlush(queue) : clFinish(queue);
    free(data);
    clFinish(queue);
}

static cl_mem buffer_from_local(cl_mem_flags flags)
{
    cl_int local[COUNT] = {0};
    return clCreateBuffer(context, flags, BYTES, local, NULL);
}

SCENARIO(backing_out_of_scope, .rule = "sync/backing-gone", HARMLESS, .says = {"out of scope"}, .dangerous = true)
{
    cl_mem buffer = buffer_from_local(faulty ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
    BLAME(READ(queue, buffer, CL_TRUE, result, NO_WAIT, NULL));
    clReleaseMemObject(buffer);
}
