/* Correct programs that overlap their work in the ways that real ones do. None may get a finding. */
#include "order/commands.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 12 };

SCENARIO(double_buffering, .leaks = true)
{
    cl_command_queue uploads = make_queue(0), downloads = make_queue(0);
    struct {
        cl_int source[COUNT], result[COUNT];
        cl_mem in, out;
        cl_kernel kernel;
        cl_event sent, computed, received;
    } slots[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        __typeof__(*slots) *slot = &slots[round % 2];
        bool is_reused = round >= 2;
        if (is_reused) {
            clWaitForEvents(1, &slot->sent);
        } else {
            slot->in = plain_buffer();
            slot->out = plain_buffer();
            slot->kernel = make_copy_kernel(slot->in, slot->out);
        }
        slot->source[0] = round;
        WRITE(uploads, slot->in, CL_FALSE, slot->source, AFTER_IF(is_reused, slot->computed), &slot->sent);
        clFlush(uploads);
        RUN(queue, slot->kernel, is_reused ? 2 : 1, (cl_event[]){slot->sent, slot->received}, &slot->computed);
        clFlush(queue);
        READ(downloads, slot->out, CL_FALSE, slot->result, AFTER(slot->computed), &slot->received);
        clFlush(downloads);
    }
    clFinish(downloads);
    EXPECT(slots[1].result[0] == ROUNDS - 1);
}

SCENARIO(pinned_memory_mapped_for_good, .leaks = true)
{
    cl_mem up = make_buffer(CL_MEM_ALLOC_HOST_PTR, BYTES), down = make_buffer(CL_MEM_ALLOC_HOST_PTR, BYTES);
    cl_mem buffer = plain_buffer();
    cl_int *source = MAP(up, CL_MAP_WRITE), *result = MAP(down, CL_MAP_READ);
    for (int round = 1; round < ROUNDS; round++) {
        cl_event received;
        source[0] = round;
        WRITE(queue, buffer, CL_FALSE, source, NO_WAIT, NULL);
        READ(queue, buffer, CL_FALSE, result, NO_WAIT, &received);
        clFlush(queue);
        poll_until_complete(received);
        EXPECT(result[0] == round);
    }
    UNMAP(up, source);
    UNMAP(down, result);
    clFinish(queue);
}

SCENARIO(staging_buffer_handed_back_in_flight, .rule = NULL)
{
    cl_mem buffer = plain_buffer();
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem staging = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
        void *view = memset(MAP(staging, CL_MAP_WRITE), 1, BYTES);
        WRITE(queue, buffer, CL_FALSE, view, NO_WAIT, NULL);
        UNMAP(staging, view);
        FILL(queue, staging, NO_WAIT, NULL);
        clReleaseMemObject(staging);
    }
    EXPECT(first_int(buffer) == 0x01010101);
}

SCENARIO(relay_through_host_memory, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem from = plain_buffer(), to = plain_buffer();
    cl_int relay[COUNT] = {0};
    cl_event arrived;
    FILL(other, from, NO_WAIT, NULL);
    READ(other, from, CL_FALSE, relay, NO_WAIT, &arrived);
    clFlush(other);
    WRITE(queue, to, CL_FALSE, relay, AFTER(arrived), NULL);
    EXPECT(first_int(to) == 7);

    relay[0] = 1;
    WRITE(queue, to, CL_FALSE, relay, NO_WAIT, NULL);
    READ(queue, from, CL_TRUE, relay, NO_WAIT, NULL);
    EXPECT(relay[0] == 7);
}

SCENARIO(relay_through_a_mapping, .rule = NULL)
{
    cl_mem from = plain_buffer(), to = plain_buffer();
    FILL(queue, from, NO_WAIT, NULL);
    void *view = clEnqueueMapBuffer(queue, from, CL_FALSE, CL_MAP_READ, 0, BYTES, NO_WAIT, NULL, NULL);
    WRITE(queue, to, CL_FALSE, view, NO_WAIT, NULL);
    UNMAP(from, view);
    LAUNCH(queue, make_fill_kernel(from, 9));
    EXPECT(first_int(to) == 7);
}

SCENARIO(relay_through_svm, .rule = NULL)
{
    cl_int *shared = make_svm(BYTES), result[COUNT];
    cl_mem buffer = plain_buffer();
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ, shared, BYTES, NO_WAIT, NULL);
    WRITE(queue, buffer, CL_FALSE, shared, NO_WAIT, NULL);
    SVM_UNMAP(shared);
    clEnqueueSVMMemcpy(queue, CL_FALSE, result, shared, BYTES, NO_WAIT, NULL);
    EXPECT(first_int(buffer) == 7 && result[0] == 7);
}

SCENARIO(steps_enqueued_ahead_behind_gates, .leaks = true)
{
    cl_command_queue queues[2] = {queue, make_queue(0)};
    cl_mem buffer = plain_buffer();
    cl_int data[COUNT] = {0};
    cl_event gates[ROUNDS], done[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        gates[i] = make_gate();
        WRITE(queues[i % 2], buffer, CL_FALSE, data, AFTER(gates[i]), &done[i]);
    }
    for (int i = 0; i < ROUNDS; i++) {
        data[0] = i;
        clSetUserEventStatus(gates[i], CL_COMPLETE);
        clWaitForEvents(1, &done[i]);
    }
    EXPECT(first_int(buffer) == ROUNDS - 1);
}

SCENARIO(kernel_enqueued_ahead_of_the_unmap, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem in = plain_buffer(), out = plain_buffer();
    cl_event gate = make_gate();
    cl_int *view = MAP(in, CL_MAP_WRITE);
    RUN(other, make_copy_kernel(in, out), AFTER(gate), NULL);
    view[0] = 5;
    UNMAP(in, view);
    clFinish(queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(other);
    EXPECT(first_int(out) == 5);
}

static sem_t callbacks;

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

static void CL_CALLBACK free_source(cl_event event, cl_int status, void *source)
{
    EXPECT(event && status == CL_COMPLETE);
    free(source);
    sem_post(&callbacks);
}

SCENARIO(pipeline_of_callbacks, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem middle = plain_buffer(), out = plain_buffer();
    sem_init(&callbacks, 0, 0);
    for (int round = 0; round < ROUNDS; round++) {
        cl_int *source = calloc(1, BYTES);
        cl_event sent, gate = make_gate();
        source[0] = round;
        COPY(other, middle, out, AFTER(gate), NULL);
        WRITE(queue, middle, CL_FALSE, source, NO_WAIT, &sent);
        clSetEventCallback(sent, CL_COMPLETE, free_source, source);
        clSetEventCallback(sent, CL_COMPLETE, open_gate, gate);
        clFlush(queue);
        sem_wait(&callbacks);
        clFinish(other);
    }
    EXPECT(first_int(out) == ROUNDS - 1);
}

static void CL_CALLBACK free_with_buffer(cl_mem buffer, void *host)
{
    (void)buffer;
    free(host);
}

SCENARIO(destructors_free_host_memory, .rule = NULL)
{
    cl_mem out = plain_buffer();
    for (int round = 0; round < ROUNDS; round++) {
        cl_int *data = calloc(1, BYTES);
        data[0] = round;
        cl_mem buffer = round % 2 ? buffer_on(data) : clCreateBuffer(context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);
        clSetMemObjectDestructorCallback(buffer, free_with_buffer, data);
        if (round % 2 == 0)
            WRITE(queue, buffer, CL_FALSE, data, NO_WAIT, NULL);
        COPY(queue, buffer, out, NO_WAIT, NULL);
        clReleaseMemObject(buffer);
    }
    EXPECT(first_int(out) == ROUNDS - 1);
}

SCENARIO(zero_copy_result_then_clean_up, .rule = NULL)
{
    cl_int *data = calloc(1, BYTES);
    cl_mem buffer = buffer_on(data);
    FILL(queue, buffer, NO_WAIT, NULL);
    cl_int *view = MAP(buffer, CL_MAP_READ);
    EXPECT(view[0] == 7);
    UNMAP(buffer, view);
    clReleaseMemObject(buffer);
    clFinish(queue);
    free(data);
}

SCENARIO(fork_and_join_in_out_of_order_queue, .leaks = true)
{
    cl_command_queue unordered = make_queue(OUT_OF_ORDER);
    cl_mem in = plain_buffer(), out = make_buffer(CL_MEM_READ_WRITE, ROUNDS * (size_t)BYTES);
    cl_int result[COUNT];
    cl_event filled, joined;
    FILL(unordered, in, NO_WAIT, &filled);
    for (size_t i = 0; i < ROUNDS; i++)
        COPY(unordered, in, make_sub_buffer(out, i * BYTES, BYTES), AFTER(filled), NULL);
    clEnqueueMarkerWithWaitList(unordered, NO_WAIT, &joined);
    FILL(unordered, in, AFTER(joined), NULL);
    READ(unordered, out, CL_TRUE, result, AFTER(joined), NULL);
    clFinish(unordered);
    EXPECT(result[0] == 7);
}

/* Past every cap, commands are forgotten and nothing is made up. */
SCENARIO(more_than_is_remembered, .leaks = true, .driver = "plain")
{
    enum { MANY = 3000 };
    static cl_event gates[MANY], done[MANY];
    cl_command_queue unordered = make_queue(OUT_OF_ORDER);
    cl_mem buffer = plain_buffer();
    for (int i = 0; i < MANY; i++) {
        gates[i] = make_gate();
        FILL(unordered, buffer, AFTER(gates[i]), &done[i]);
    }
    for (int i = 0; i < MANY; i++) {
        clSetUserEventStatus(gates[i], CL_COMPLETE);
        clWaitForEvents(1, &done[i]);
    }
    for (int i = 0; i < MANY; i++) {
        cl_command_queue brief = clCreateCommandQueue(context, device, 0, NULL);
        FILL(brief, buffer, AFTER_IF(i > 0, done[i - 1]), &done[i]);
        clReleaseCommandQueue(brief);
    }
    clWaitForEvents(1, &done[MANY - 1]);
    EXPECT(first_int(buffer) == 7);
}

static void CL_CALLBACK produce_on_host(void *arguments)
{
    **(cl_int **)arguments = 5;
}

/* Long enough that what comes after it is still waiting when the next commands are enqueued. */
static void keep_busy(void)
{
    enum { LARGE = 32 << 20 };
    cl_mem large = clCreateBuffer(context, CL_MEM_READ_WRITE, LARGE, NULL, NULL);
    clEnqueueFillBuffer(queue, large, &(cl_char){1}, 1, 0, LARGE, NO_WAIT, NULL);
    clReleaseMemObject(large);
}

SCENARIO(source_filled_by_native_kernel, .rule = NULL)
{
    cl_device_exec_capabilities capabilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    if (!(capabilities & CL_EXEC_NATIVE_KERNEL))
        scenario_skip("the device runs no native kernels");
    cl_int data[COUNT] = {0}, *place = data;
    cl_mem buffer = plain_buffer();
    keep_busy();
    clEnqueueNativeKernel(queue, produce_on_host, (void *)&place, sizeof place, 0, NULL, NULL, NO_WAIT, NULL);
    WRITE(queue, buffer, CL_FALSE, data, NO_WAIT, NULL);
    EXPECT(first_int(buffer) == 5);
}

SCENARIO(source_filled_through_system_svm, .rule = NULL)
{
    require_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    cl_int data[COUNT] = {0};
    cl_mem buffer = plain_buffer();
    cl_kernel kernel = make_fill_kernel(buffer, 5);
    clSetKernelArgSVMPointer(kernel, 0, data);
    keep_busy();
    LAUNCH(queue, kernel);
    WRITE(queue, buffer, CL_FALSE, data, NO_WAIT, NULL);
    EXPECT(first_int(buffer) == 5);
}

/* As when a wrapper of the queue is passed by value. */
SCENARIO(flushed_by_a_release, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_event filled;
    clRetainCommandQueue(queue);
    FILL(queue, plain_buffer(), NO_WAIT, &filled);
    clReleaseCommandQueue(queue);
    clEnqueueBarrierWithWaitList(other, AFTER(filled), NULL);
    clFinish(other);
}

SCENARIO(pool_looks_at_its_oldest_event, .leaks = true, .driver = "plain")
{
    cl_mem buffer = plain_buffer();
    cl_event gate = make_gate(), oldest;
    FILL(queue, buffer, AFTER(gate), &oldest);
    for (int i = 0; i < 2000 && status_of(oldest) > CL_COMPLETE; i++)
        FILL(queue, buffer, NO_WAIT, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
}

SCENARIO(pieces_of_an_svm_pool, .notes = {"sync/shared-allocation"}, .rule = NULL)
{
    cl_command_queue other = make_queue(0);
    cl_int *pool = make_svm(4 * (size_t)BYTES), *in = pool + COUNT, *next = in + COUNT, *last = next + COUNT;
    cl_kernel kernel = make_copy_kernel(NULL, NULL);
    clSetKernelArgSVMPointer(kernel, 0, in);
    clSetKernelArgSVMPointer(kernel, 1, pool);
    SVM_FILL(queue, in, NO_WAIT, NULL);
    SVM_MAP(last, CL_MAP_WRITE);
    LAUNCH(queue, kernel);
    SVM_FILL(other, next, NO_WAIT, NULL);
    SVM_UNMAP(last);
    finish_both(other);
}

SCENARIO(ordered_by_svm_atomics, .rule = NULL)
{
    require_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS);
    cl_command_queue other = make_queue(0);
    void *data = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    void *flag = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, BYTES, 0);
    cl_kernel server = make_kernel("kernel void serve(global const int *data, global int *flag) {}");
    clSetKernelArgSVMPointer(server, 0, data);
    clSetKernelArgSVMPointer(server, 1, flag);
    LAUNCH(queue, server);
    SVM_FILL(other, data, NO_WAIT, NULL);
    SVM_FILL(other, flag, NO_WAIT, NULL);
    finish_both(other);
    clSVMFree(context, data);
    clSVMFree(context, flag);
}

/* Nothing is left to be written back, so the memory may go. */
SCENARIO(freed_after_unmapping_a_result, .driver = "plain")
{
    cl_int *data = calloc(1, BYTES), *shared = loose_svm();
    cl_mem buffer = buffer_on(data);
    UNMAP(buffer, MAP(buffer, CL_MAP_READ));
    clReleaseMemObject(buffer);
    free(data);
    SVM_MAP(shared, CL_MAP_READ);
    SVM_UNMAP(shared);
    clSVMFree(context, shared);
    clFinish(queue);
}
