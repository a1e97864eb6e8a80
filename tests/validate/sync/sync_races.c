/* Commands that nothing orders. */
#include "order/commands.h"

static cl_int host[16 * COUNT];

/* A kernel that may do whatever its parameter allows, since its footprint loses sight of the pointer. */
#define UNCLEAR_KERNEL(type) "kernel void k(" type " *in) { volatile ulong address = (ulong)in; }"

SCENARIO(read_after_write, .rule = "sync/race", .leaks = true,
         .says = {"clEnqueueReadBuffer reads", "clEnqueueFillBuffer, which writes", "the event that the earlier",
                  "bytes 0 to 1023"})
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event filled;
    FILL(queue, buffer, NO_WAIT, &filled);
    clFlush(queue);
    BLAME(READ(other, buffer, CL_TRUE, host, AFTER_IF(!faulty, filled), NULL));
    finish_both(other);
}

SCENARIO(write_after_read, .rule = "sync/race", .says = {"kernel 'copy', which reads"})
{
    cl_command_queue other = make_queue(0);
    cl_mem in = plain_buffer();
    LAUNCH(queue, make_copy_kernel(in, plain_buffer()));
    faulty ? clFlush(queue) : clFinish(queue);
    BLAME(FILL(other, in, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(queues_created_in_a_loop, .rule = "sync/race",
         .says = {"another queue", "clFinish", "have the earlier clEnqueueFillBuffer return an event"})
{
    cl_command_queue queues[2];
    cl_mem buffer = plain_buffer();
    for (int i = 0; i < 2; i++)
        queues[i] = make_queue(0);
    FILL(queues[0], buffer, NO_WAIT, NULL);
    BLAME(FILL(queues[faulty], buffer, NO_WAIT, NULL));
    clFinish(queues[0]);
    clFinish(queues[1]);
}

SCENARIO(empty_launch_touches_nothing, .rule = "sync/race", .driver = "plain")
{
    cl_command_queue unordered = make_queue(OUT_OF_ORDER);
    cl_mem buffer = plain_buffer();
    cl_kernel kernel = make_fill_kernel(buffer, 1);
    size_t global[] = {COUNT, faulty};
    FILL(unordered, buffer, NO_WAIT, NULL);
    BLAME(clEnqueueNDRangeKernel(unordered, kernel, 2, NULL, global, NULL, NO_WAIT, NULL));
    clFinish(unordered);
}

SCENARIO(marker_for_barrier, .rule = "sync/race", .says = {"out-of-order queue", "clEnqueueBarrierWithWaitList"})
{
    cl_command_queue unordered = make_queue(OUT_OF_ORDER);
    cl_mem buffer = plain_buffer();
    FILL(unordered, buffer, NO_WAIT, NULL);
    (faulty ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(unordered, NO_WAIT, NULL);
    BLAME(FILL(unordered, buffer, NO_WAIT, NULL));
    clFinish(unordered);
}

SCENARIO(blocking_call_in_out_of_order_queue, .rule = "sync/race")
{
    cl_command_queue chosen = make_queue(faulty ? OUT_OF_ORDER : 0);
    cl_mem buffer = plain_buffer();
    FILL(chosen, buffer, NO_WAIT, NULL);
    READ(chosen, plain_buffer(), CL_TRUE, host, NO_WAIT, NULL);
    BLAME(READ(queue, buffer, CL_TRUE, host, NO_WAIT, NULL));
    clFinish(chosen);
}

SCENARIO(kernel_may_write, .rule = "sync/possible-race", .says = {"may write", "in doubt", "const"})
{
    cl_command_queue other = make_queue(0);
    cl_mem in = plain_buffer();
    cl_kernel kernel = make_kernel(faulty ? UNCLEAR_KERNEL("global int") : UNCLEAR_KERNEL("constant int"));
    SET_ARGUMENT(kernel, 0, in);
    LAUNCH(queue, kernel);
    BLAME(READ(other, in, CL_TRUE, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(read_only_buffer, .rule = "sync/possible-race", .says = {"argument 0 'in'"})
{
    cl_command_queue other = make_queue(0);
    cl_mem in = make_buffer(faulty ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, BYTES);
    cl_kernel kernel = make_kernel(UNCLEAR_KERNEL("global int"));
    SET_ARGUMENT(kernel, 0, in);
    COPY(other, in, plain_buffer(), NO_WAIT, NULL);
    BLAME(LAUNCH(queue, kernel));
    finish_both(other);
}

SCENARIO(kernel_may_keep_to_its_half, .rule = "sync/possible-race", .says = {"those very bytes", "sub-buffer"})
{
    cl_command_queue other = make_queue(0);
    cl_mem both = make_buffer(CL_MEM_READ_WRITE, 2 * (size_t)BYTES);
    cl_mem in = faulty ? both : make_sub_buffer(both, 0, BYTES);
    cl_kernel kernel = make_kernel(UNCLEAR_KERNEL("global const int"));
    SET_ARGUMENT(kernel, 0, in);
    LAUNCH(queue, kernel);
    BLAME(clEnqueueWriteBuffer(other, both, CL_TRUE, BYTES, BYTES, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(plain_input_of_two_queues, .rule = "sync/unordered-kernels", .says = {"\"note\""})
{
    cl_command_queue other = make_queue(0);
    cl_mem in = plain_buffer();
    cl_kernel kernel = make_kernel(faulty ? UNCLEAR_KERNEL("global int") : UNCLEAR_KERNEL("global const int"));
    SET_ARGUMENT(kernel, 0, in);
    LAUNCH(queue, kernel);
    BLAME(LAUNCH(other, kernel));
    finish_both(other);
}

SCENARIO(doubtful_kernel_hides_nothing, .notes = {"sync/unordered-kernels"}, .rule = "sync/possible-race",
         .says = {"clEnqueueCopyBuffer"}, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_kernel kernel = make_kernel(UNCLEAR_KERNEL("global int"));
    cl_event copied;
    SET_ARGUMENT(kernel, 0, buffer);
    COPY(queue, buffer, plain_buffer(), NO_WAIT, &copied);
    LAUNCH(queue, kernel);
    clFlush(queue);
    BLAME(RUN(other, kernel, AFTER_IF(!faulty, copied), NULL));
    finish_both(other);
}

SCENARIO(relay_through_host_memory, .rule = "sync/race", .full = true, .leaks = true,
         .says = {"its source in host memory", "clEnqueueReadBuffer, which writes", "bytes 0 to 1023"})
{
    cl_command_queue other = make_queue(0);
    cl_event arrived;
    READ(queue, plain_buffer(), CL_FALSE, host, NO_WAIT, &arrived);
    clFlush(queue);
    BLAME(WRITE(other, plain_buffer(), CL_TRUE, host, AFTER_IF(!faulty, arrived), NULL));
    finish_both(other);
}

static void run_beside_fill(cl_command_queue other, size_t kernels_start, size_t fills_start)
{
    cl_int *shared = make_svm(2 * (size_t)BYTES);
    cl_kernel kernel = make_kernel(UNCLEAR_KERNEL("global int"));
    clSetKernelArgSVMPointer(kernel, 0, shared + kernels_start);
    LAUNCH(queue, kernel);
    BLAME(SVM_FILL(other, shared + fills_start, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(svm_at_the_kernels_pointer, .rule = "sync/possible-race")
{
    run_beside_fill(make_queue(0), COUNT, faulty ? COUNT : 0);
}

SCENARIO(svm_past_the_kernels_pointer, .rule = "sync/shared-allocation", .says = {"\"note\""})
{
    run_beside_fill(faulty ? make_queue(0) : queue, 0, COUNT);
}

SCENARIO(sub_buffer_and_parent, .rule = "sync/race", .says = {"sub-buffer", "bytes 0 to 1023"})
{
    cl_command_queue other = make_queue(0);
    cl_mem parent = make_buffer(CL_MEM_READ_WRITE, 2 * (size_t)BYTES);
    cl_mem part = make_sub_buffer(parent, faulty ? 0 : BYTES, BYTES);
    FILL(queue, parent, NO_WAIT, NULL);
    BLAME(FILL(other, part, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(rectangles_interleave, .rule = "sync/race")
{
    cl_command_queue other = make_queue(0);
    cl_mem grid = plain_buffer();
    size_t zero[3] = {0}, right[3] = {faulty ? 31 : 32, 0, 0}, half[3] = {32, 16, 1};
    clEnqueueWriteBufferRect(queue, grid, CL_FALSE, zero, zero, half, 64, 0, 0, 0, host, NO_WAIT, NULL);
    BLAME(clEnqueueWriteBufferRect(other, grid, CL_FALSE, right, zero, half, 64, 0, 0, 0, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(image_tiles, .rule = "sync/race", .says = {"the image"})
{
    cl_command_queue other = make_queue(0);
    cl_mem image = make_image(CL_MEM_READ_WRITE, 16, 8, 4);
    size_t zero[3] = {0}, right[3] = {faulty ? 7 : 8, 0, 0}, half[3] = {8, 8, 4};
    clEnqueueFillImage(queue, image, (cl_float[4]){0}, zero, half, NO_WAIT, NULL);
    BLAME(clEnqueueReadImage(other, image, CL_TRUE, right, half, 0, 0, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(image_parameter, .rule = "sync/possible-race", .says = {"kernel 'k', which may write"})
{
    cl_command_queue other = make_queue(0);
    cl_mem image = make_image(CL_MEM_READ_WRITE, 8, 8, 0);
    cl_kernel kernel = make_kernel(faulty ? "kernel void k(write_only image2d_t i) { if (get_image_width(i) > 8) "
                                            "write_imagef(i, (int2)(0), (float4)(0)); }"
                                          : "kernel void k(read_only image2d_t i) {}");
    SET_ARGUMENT(kernel, 0, image);
    LAUNCH(queue, kernel);
    BLAME(clEnqueueReadImage(other, image, CL_TRUE, (size_t[3]){0}, (size_t[]){8, 8, 1}, 0, 0, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(image_on_buffer, .rule = "sync/race", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, 2 * (size_t)BYTES);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 128, .buffer = buffer};
    cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
    size_t origin[3] = {faulty ? 63 : 64, 0, 0}, region[3] = {64, 1, 1};
    FILL(queue, buffer, NO_WAIT, NULL);
    BLAME(clEnqueueReadImage(other, image, CL_TRUE, origin, region, 0, 0, host, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(svm_ranges, .rule = "sync/race", .says = {"SVM allocation", "bytes 1020 to 1023"})
{
    cl_command_queue other = make_queue(0);
    cl_int *shared = make_svm(2 * (size_t)BYTES);
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    BLAME(clEnqueueSVMMemcpy(other, CL_TRUE, shared + COUNT - faulty, host, BYTES, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(buffer_on_svm, .rule = "sync/race", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_int *shared = make_svm(BYTES);
    cl_mem buffer = buffer_on(shared);
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    BLAME(FILL(faulty ? other : queue, buffer, NO_WAIT, NULL));
    finish_both(other);
    clReleaseMemObject(buffer);
}

SCENARIO(buffers_on_one_host_region, .rule = "sync/race", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem low = buffer_on(host), high = buffer_on(host + (faulty ? COUNT / 2 : COUNT));
    FILL(queue, low, NO_WAIT, NULL);
    BLAME(FILL(other, high, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(one_command_on_one_host_region, .rule = "sync/shared-host-memory", .leaks = true, .says = {"'out'", "'in'"})
{
    cl_kernel kernel = make_copy_kernel(buffer_on(host), buffer_on(host + (faulty ? 0 : COUNT)));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

SCENARIO(gate_opened_too_early, .rule = "sync/race", .leaks = true, .says = {"was set here"})
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event gate = make_gate();
    FILL(queue, buffer, NO_WAIT, NULL);
    BLAME(FILL(other, buffer, AFTER(gate), NULL));
    faulty ? clFlush(queue) : clFinish(queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
    finish_both(other);
}

SCENARIO(gated_write_hides_nothing, .rule = "sync/race", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event gate = make_gate(), filled;
    FILL(queue, buffer, NO_WAIT, &filled);
    FILL(queue, buffer, AFTER(gate), NULL);
    clFlush(queue);
    BLAME(READ(other, buffer, CL_TRUE, host, AFTER_IF(!faulty, filled), NULL));
    clSetUserEventStatus(gate, CL_COMPLETE);
    finish_both(other);
}

SCENARIO(svm_freed_in_use, .rule = "sync/freed-in-use", .driver = "plain", .says = {"kernel 'k'"})
{
    void *shared = loose_svm();
    cl_kernel kernel = make_kernel(UNCLEAR_KERNEL("global const int"));
    clSetKernelArgSVMPointer(kernel, 0, shared);
    LAUNCH(queue, kernel);
    faulty ? clFlush(queue) : clFinish(queue);
    BLAME(clSVMFree(context, shared));
}

SCENARIO(svm_with_atomics_freed_in_use, .rule = "sync/freed-in-use", .dangerous = true)
{
    require_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS);
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, BYTES, 0);
    cl_kernel kernel = make_kernel("kernel void k(global int *flag) {}");
    clSetKernelArgSVMPointer(kernel, 0, shared);
    LAUNCH(queue, kernel);
    faulty ? clFlush(queue) : clFinish(queue);
    BLAME(clSVMFree(context, shared));
}

SCENARIO(svm_freed_by_another_queue, .rule = "sync/freed-in-use", .driver = "plain")
{
    cl_command_queue other = make_queue(0);
    void *shared = loose_svm();
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    BLAME(clEnqueueSVMFree(faulty ? other : queue, 1, &shared, NULL, NULL, NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(wait_on_unflushed_queue, .rule = "sync/unflushed", .dangerous = true, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event filled;
    FILL(queue, buffer, NO_WAIT, &filled);
    clFlush(faulty ? other : queue);
    BLAME(READ(other, buffer, CL_TRUE, host, AFTER(filled), NULL));
}

/* The gate keeps the commands from ending, as a driver that waits for a flush would. */
static void poll_in_vain(cl_event event, cl_event gate)
{
    cl_int status;
    for (int i = 0; i < 2000; i++)
        BLAME(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    clSetUserEventStatus(gate, CL_COMPLETE);
}

SCENARIO(poll_without_flush, .rule = "sync/endless-poll", .leaks = true)
{
    cl_event gate = make_gate(), filled;
    FILL(queue, plain_buffer(), AFTER(gate), &filled);
    if (!faulty)
        clFlush(queue);
    poll_in_vain(filled, gate);
    clFinish(queue);
}

SCENARIO(poll_behind_unflushed_queue, .rule = "sync/endless-poll", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_event gate = make_gate(), first, second;
    FILL(queue, plain_buffer(), AFTER(gate), &first);
    FILL(other, plain_buffer(), AFTER(first), &second);
    clFlush(other);
    clFlush(faulty ? other : queue);
    poll_in_vain(second, gate);
    finish_both(other);
}
