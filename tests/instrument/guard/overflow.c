/* Kernels that write outside their memory. */
#include "instrument/guard/opaque.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define OVERFLOW .rule = "memory/overflow", .full = true

/* Far enough apart for any device's sub-buffers. */
enum { PART = 4096 };

static cl_kernel make_poke_kernel(cl_mem buffer, cl_int place, cl_uchar value)
{
    cl_kernel kernel = make_kernel(OPAQUE_IDS "kernel void poke(global uchar *out, int place, uchar value)"
                                              "{ if (get_global_id(0) == 0) out[place] = value; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, buffer) && !SET_ARGUMENT(kernel, 1, place) && !SET_ARGUMENT(kernel, 2, value));
    return kernel;
}

/* One that LAUNCH() takes an element past the end of its buffer, if `faulty`. */
static cl_kernel make_overrunning_kernel(bool faulty)
{
    return make_opaque_fill_kernel(make_buffer(CL_MEM_READ_WRITE, faulty ? BYTES - sizeof(cl_int) : BYTES), 3);
}

static cl_int launch_after(cl_command_queue on, cl_kernel kernel, cl_event wait, cl_event *event)
{
    return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){COUNT}, NULL, wait != NULL, wait ? &wait : NULL,
                                  event);
}

#define LAUNCH_WITH_EVENT(queue, kernel, event) \
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, &(event))

static cl_command_queue make_out_of_order_queue(void)
{
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL);
    if (!(offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        scenario_skip("the device has no out-of-order queues");
    return make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

SCENARIO(global_size_rounded_up, OVERFLOW,
         .says = {
             "kernel 'fill' writes past the end of the 1000-byte buffer of argument 0 'out', at bytes 1000 to 1023",
             "the global size is 256, but the buffer has only 250 elements of int", "was created here"})
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, faulty ? 1000 : BYTES);
    BLAME(LAUNCH(queue, make_opaque_fill_kernel(buffer, 0)));
    EXPECT(first_int(buffer) == 0);
    EXPECT(scenario_findings("memory/overflow") == faulty);
}

SCENARIO(one_byte_past_an_odd_size, OVERFLOW, .says = {"past the end of the 1001-byte buffer", "at byte 1001\""})
{
    BLAME(LAUNCH(queue, make_poke_kernel(make_buffer(CL_MEM_WRITE_ONLY, 1001), faulty ? 1001 : 1000, 0xff)));
    clFinish(queue);
    EXPECT(scenario_findings("global size") == 0);
}

SCENARIO(one_byte_before_the_start, OVERFLOW, .says = {"before the start", "at byte -1\""})
{
    BLAME(LAUNCH(queue, make_poke_kernel(make_buffer(CL_MEM_ALLOC_HOST_PTR, BYTES), faulty ? -1 : 0, 0)));
    clFinish(queue);
}

SCENARIO(larger_zone, OVERFLOW, .options = "guard_size=64K", .says = {"at byte 66559\"", "looks no farther"})
{
    BLAME(LAUNCH(queue, make_poke_kernel(make_buffer(0, BYTES), faulty ? BYTES + 65535 : 0, 1)));
    clFinish(queue);
}

SCENARIO(zone_of_one_byte, OVERFLOW, .options = "guard_size=1", .says = {"at byte 1020\"", "looks no farther"})
{
    BLAME(LAUNCH(queue, make_overrunning_kernel(faulty)));
    clFinish(queue);
}

SCENARIO(no_constant_matches_the_pattern, OVERFLOW, .options = "print_repeats=1")
{
    cl_mem buffer = make_buffer(0, faulty ? COUNT - 2 : COUNT);
    cl_kernel kernel =
        make_kernel(OPAQUE_IDS "kernel void set(global uchar *out, uchar value) { out[get_global_id(0)] = value; }");
    SET_ARGUMENT(kernel, 0, buffer);
    for (unsigned i = 0; i <= CL_UCHAR_MAX; i++) {
        cl_uchar value = (cl_uchar)i;
        SET_ARGUMENT(kernel, 1, value);
        BLAME(LAUNCH(queue, kernel));
    }
    clFinish(queue);
    EXPECT(scenario_findings("memory/overflow") == (faulty ? CL_UCHAR_MAX + 1 : 0));
}

SCENARIO(one_zone_copied_to_another, OVERFLOW, .says = {"argument 1 'b'"})
{
    cl_mem a = make_buffer(0, faulty ? BYTES / 2 : BYTES), b = make_buffer(0, faulty ? BYTES / 2 : BYTES);
    cl_kernel kernel = make_kernel(OPAQUE_IDS "kernel void move(global int *a, global int *b)"
                                              "{ b[get_global_id(0)] = a[get_global_id(0)]; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, a) && !SET_ARGUMENT(kernel, 1, b));
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    EXPECT(scenario_findings("argument 0") == 0);
}

SCENARIO(float_accumulated_past_the_end, OVERFLOW, .options = "disable=memory/unwritten")
{
    cl_mem buffer = clCreateBuffer(context, 0, faulty ? BYTES - sizeof(cl_float) : BYTES, NULL, NULL);
    cl_kernel kernel = make_kernel(OPAQUE_IDS "kernel void add(global float *sums) { sums[get_global_id(0)] += 1; }");
    SET_ARGUMENT(kernel, 0, buffer);
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    clReleaseMemObject(buffer);
}

/* One element too many, to which the kernel adds what it finds past the end of its inputs. */
static cl_kernel make_updating_kernel(const char *options, size_t element, bool faulty)
{
    cl_program program = make_program("kernel void update(global T *y, global const T *x, global const T *z)"
                                      "{ volatile size_t i = get_global_id(0); y[i] += 2 * x[i] * z[i]; }",
                                      options);
    cl_kernel kernel = make_named_kernel(program, "update");
    for (cl_uint i = 0; i < 3; i++) {
        cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, (COUNT - faulty) * element);
        EXPECT(!SET_ARGUMENT(kernel, i, buffer));
    }
    return kernel;
}

SCENARIO(product_of_floats_added_past_the_end, OVERFLOW)
{
    BLAME(LAUNCH(queue, make_updating_kernel("-DT=float", sizeof(cl_float), faulty)));
    clFinish(queue);
}

SCENARIO(product_of_doubles_added_past_the_end, OVERFLOW)
{
    cl_device_fp_config doubles = 0;
    clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    if (!doubles)
        scenario_skip("the device has no doubles");
    BLAME(LAUNCH(queue, make_updating_kernel("-DT=double", sizeof(cl_double), faulty)));
    clFinish(queue);
}

SCENARIO(product_of_integers_added_past_the_end, OVERFLOW)
{
    BLAME(LAUNCH(queue, make_updating_kernel("-DT=uint", sizeof(cl_uint), faulty)));
    clFinish(queue);
}

SCENARIO(one_of_very_many_small_buffers, OVERFLOW, .says = {"at byte 131\"", "looks no farther"})
{
    static cl_mem buffers[5000];
    const size_t count = sizeof buffers / sizeof *buffers;
    for (size_t i = 0; i < count; i++)
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, NULL);
    BLAME(LAUNCH(queue, make_poke_kernel(buffers[count - 1], faulty ? 131 : 0, 1)));
    clFinish(queue);
    for (size_t i = 0; i < count; i++)
        clReleaseMemObject(buffers[i]);
}

/* The results of the other launches still arrive, and nothing waits for the one that has failed. */
SCENARIO(unordered_launch_beside_a_cancelled_one, OVERFLOW, .options = "disable=event,driver")
{
    cl_command_queue unordered = make_out_of_order_queue();
    cl_event start = clCreateUserEvent(context, NULL), cancelled;
    BLAME(LAUNCH(unordered, make_poke_kernel(make_buffer(0, BYTES), faulty ? BYTES : 0, 1)));
    launch_after(unordered, make_poke_kernel(make_buffer(0, BYTES), 0, 1), start, &cancelled);
    clSetUserEventStatus(start, -1);
    clFinish(unordered);
    clReleaseEvent(cancelled);
    clReleaseEvent(start);
}

/* Released queues are looked at in turns, but the one that the host has waited for at once. */
SCENARIO(last_of_many_released_queues, OVERFLOW)
{
    enum { QUEUES = 20 };
    cl_event start = clCreateUserEvent(context, NULL), ends[QUEUES];
    cl_kernel kernel = make_poke_kernel(NULL, BYTES, 1);
    for (size_t i = 0; i < QUEUES; i++) {
        cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
        cl_mem buffer = make_buffer(0, faulty && i == QUEUES - 1 ? BYTES : 2 * BYTES);
        SET_ARGUMENT(kernel, 0, buffer);
        BLAME(clEnqueueTask(own, kernel, 1, &start, &ends[i]));
        clReleaseCommandQueue(own);
    }
    clSetUserEventStatus(start, CL_COMPLETE);
    clWaitForEvents(1, &ends[QUEUES - 1]);
    EXPECT(scenario_findings("memory/overflow") == faulty);
    clWaitForEvents(QUEUES, ends);
    for (size_t i = 0; i < QUEUES; i++)
        clReleaseEvent(ends[i]);
    clReleaseEvent(start);
}

SCENARIO(later_launches_are_not_blamed, OVERFLOW)
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel guilty = make_poke_kernel(buffer, faulty ? BYTES : 0, 1), innocent = make_opaque_fill_kernel(buffer, 2);
    for (int i = 0; i < 300; i++) {
        if (i == 200)
            BLAME(LAUNCH(queue, guilty));
        LAUNCH(queue, innocent);
    }
    EXPECT(first_int(buffer) == 2);
}

/* After the first wait, a launch relies on the zones as the one before has left them. */
SCENARIO(found_once_in_a_loop_that_waits, OVERFLOW, .options = "print_repeats=1")
{
    cl_kernel kernel = make_poke_kernel(make_buffer(0, BYTES), 0, 1);
    for (int i = 0; i < 10; i++) {
        cl_int place = faulty && i == 5 ? -3 : 0;
        SET_ARGUMENT(kernel, 1, place);
        BLAME(LAUNCH(queue, kernel));
        clFinish(queue);
        EXPECT(scenario_findings("at byte -3") == (faulty && i >= 5));
    }
}

SCENARIO(last_of_many_buffers, OVERFLOW, .says = {"argument 10 'k'"})
{
    cl_kernel kernel =
        make_kernel(OPAQUE_IDS "#define P global int *\n"
                               "kernel void many(P a, P b, P c, P d, P e, P f, P g, P h, P i, P j, P k)"
                               "{ a[get_global_id(0)] = h[get_global_id(0)] = k[get_global_id(0)] = 1; }");
    for (cl_uint i = 0; i <= 10; i++) {
        cl_mem buffer = make_buffer(0, faulty && i == 10 ? BYTES - 1 : BYTES);
        SET_ARGUMENT(kernel, i, buffer);
    }
    cl_command_queue unordered = make_out_of_order_queue();
    BLAME(LAUNCH(unordered, kernel));
    clFinish(unordered);
    EXPECT(scenario_findings("memory/overflow") == faulty);
}

SCENARIO(task_overruns, OVERFLOW)
{
    BLAME(clEnqueueTask(queue, make_poke_kernel(make_buffer(0, BYTES), faulty ? BYTES : 0, 1), 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(out_of_order_chain, OVERFLOW)
{
    cl_command_queue unordered = make_out_of_order_queue();
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel guilty = make_poke_kernel(buffer, faulty ? BYTES : 0, 1), innocent = make_opaque_fill_kernel(buffer, 2);
    cl_event events[3];
    BLAME(LAUNCH_WITH_EVENT(unordered, guilty, events[0]));
    EXPECT(launch_after(unordered, innocent, events[0], &events[1]) == CL_SUCCESS);
    EXPECT(launch_after(unordered, innocent, events[1], &events[2]) == CL_SUCCESS);
    clWaitForEvents(1, &events[2]);
    EXPECT(scenario_findings("memory/overflow") == faulty);
    for (size_t i = 0; i < 3; i++)
        clReleaseEvent(events[i]);
}

SCENARIO(handed_from_queue_to_queue, OVERFLOW)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel guilty = make_poke_kernel(buffer, faulty ? BYTES : 0, 1), innocent = make_opaque_fill_kernel(buffer, 2);
    cl_event filled, poked;
    LAUNCH_WITH_EVENT(queue, innocent, filled);
    clFlush(queue);
    BLAME(clEnqueueTask(other, guilty, 1, &filled, &poked));
    clFlush(other);
    launch_after(queue, innocent, poked, NULL);
    EXPECT(first_int(buffer) == 2);
    clReleaseEvent(filled);
    clReleaseEvent(poked);
}

/* Nothing may wait while the launch cannot start, and its buffer is gone by the time that it does. */
SCENARIO(released_behind_a_user_event, OVERFLOW)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    BLAME(clEnqueueTask(queue, make_poke_kernel(buffer, faulty ? BYTES : 0, 1), 1, &gate, NULL));
    clReleaseMemObject(buffer);
    clFlush(queue);
    EXPECT(scenario_findings("memory/overflow") == 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    clReleaseEvent(gate);
}

/* The fill keeps the results from arriving before the program exits. */
SCENARIO(later_command_never_starts, OVERFLOW, .leaks = true)
{
    enum { LARGE = 16 << 20 };
    cl_mem large = make_buffer(CL_MEM_READ_WRITE, LARGE);
    cl_event launched, gate = clCreateUserEvent(context, NULL);
    BLAME(LAUNCH_WITH_EVENT(queue, make_overrunning_kernel(faulty), launched));
    clEnqueueFillBuffer(queue, large, &(cl_int){1}, sizeof(cl_int), 0, LARGE, 0, NULL, NULL);
    clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
    clWaitForEvents(1, &launched);
    exit(EXIT_SUCCESS);
}

SCENARIO(unrelated_command_never_starts, OVERFLOW, .leaks = true)
{
    cl_command_queue unordered = make_out_of_order_queue();
    cl_event launched, gate = clCreateUserEvent(context, NULL);
    clEnqueueFillBuffer(unordered, make_buffer(0, BYTES), &(cl_int){1}, sizeof(cl_int), 0, BYTES, 1, &gate, NULL);
    BLAME(LAUNCH_WITH_EVENT(unordered, make_overrunning_kernel(faulty), launched));
    clWaitForEvents(1, &launched);
    _exit(EXIT_SUCCESS);
}

SCENARIO(killed_right_after_the_wait, OVERFLOW)
{
    cl_event launched;
    BLAME(LAUNCH_WITH_EVENT(queue, make_overrunning_kernel(faulty), launched));
    clWaitForEvents(1, &launched);
    _exit(EXIT_SUCCESS);
}

SCENARIO(killed_right_after_polling, OVERFLOW)
{
    cl_event launched;
    BLAME(LAUNCH_WITH_EVENT(queue, make_overrunning_kernel(faulty), launched));
    clFlush(queue);
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE; usleep(1000))
        clGetEventInfo(launched, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    _exit(EXIT_SUCCESS);
}

SCENARIO(killed_right_after_polling_a_later_command, OVERFLOW)
{
    cl_event marker;
    BLAME(LAUNCH(queue, make_overrunning_kernel(faulty)));
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    clFlush(queue);
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE; usleep(1000))
        clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    _exit(EXIT_SUCCESS);
}

static _Atomic bool has_ended;

static void CL_CALLBACK note_end(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    has_ended = true;
}

SCENARIO(exits_after_a_callback, OVERFLOW, .leaks = true)
{
    cl_event launched;
    BLAME(LAUNCH_WITH_EVENT(queue, make_overrunning_kernel(faulty), launched));
    clSetEventCallback(launched, CL_COMPLETE, note_end, NULL);
    clFlush(queue);
    while (!has_ended)
        usleep(1000);
    exit(EXIT_SUCCESS);
}

static void CL_CALLBACK launch_again(cl_event event, cl_int status, void *kernel)
{
    (void)event, (void)status;
    BLAME(LAUNCH(queue, kernel));
    has_ended = true;
}

SCENARIO(launched_from_a_callback, OVERFLOW)
{
    cl_event launched;
    cl_command_queue other = make_queue(0);
    cl_kernel guilty = make_overrunning_kernel(faulty);
    LAUNCH_WITH_EVENT(other, make_overrunning_kernel(false), launched);
    clSetEventCallback(launched, CL_COMPLETE, launch_again, guilty);
    clFinish(other);
    while (!has_ended)
        usleep(1000);
    clFinish(queue);
    clReleaseEvent(launched);
}

/* The first launch has the driver compile the kernels, which can take longer than the layer waits at a release. */
SCENARIO(everything_released_without_a_wait, OVERFLOW)
{
    cl_kernel kernel = make_overrunning_kernel(false);
    cl_mem buffer = make_buffer(0, faulty ? BYTES - 1 : BYTES);
    LAUNCH(queue, kernel);
    clFinish(queue);
    SET_ARGUMENT(kernel, 0, buffer);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(exits_while_a_launch_cannot_start, .leaks = true, .options = "disable=event")
{
    launch_after(queue, make_overrunning_kernel(true), clCreateUserEvent(context, NULL), NULL);
    clFlush(queue);
    exit(EXIT_SUCCESS);
}

SCENARIO(launch_cancelled, .options = "disable=event")
{
    cl_event launched, gate = clCreateUserEvent(context, NULL);
    cl_mem buffer = make_buffer(CL_MEM_READ_ONLY, BYTES - 1);
    launch_after(make_queue(0), make_poke_kernel(buffer, BYTES, 3), gate, &launched);
    clSetUserEventStatus(gate, -1);
    EXPECT(clWaitForEvents(1, &launched) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    clReleaseEvent(launched);
    clReleaseEvent(gate);
}

SCENARIO(launch_with_another_mistake, OVERFLOW, .also = {"map/in-use"})
{
    cl_mem buffer = make_buffer(0, faulty ? BYTES - 1 : BYTES);
    cl_kernel kernel = make_opaque_fill_kernel(buffer, 3);
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 1, 0, NULL, NULL, NULL);
    if (faulty)
        BLAME(LAUNCH(queue, kernel));
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    clFinish(queue);
}

SCENARIO(reported_at_once_in_step, OVERFLOW, .options = "sync=1")
{
    BLAME(LAUNCH(queue, make_overrunning_kernel(faulty)));
    clFlush(queue);
    EXPECT(scenario_findings("memory/overflow") == faulty);
}

static void *launch_often(void *kernel)
{
    for (int i = 0; i < 200; i++) {
        LAUNCH(queue, kernel);
        if (i % 50 == 0)
            clFinish(queue);
    }
    return NULL;
}

SCENARIO(queue_shared_by_threads, OVERFLOW)
{
    pthread_t threads[3];
    cl_kernel guilty = make_overrunning_kernel(faulty);
    for (size_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, launch_often, make_overrunning_kernel(false));
    BLAME(LAUNCH(queue, guilty));
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    clFinish(queue);
}

SCENARIO(second_device_of_a_context, OVERFLOW)
{
    cl_device_id parts[2];
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
    cl_uint most = 0;
    clGetDeviceInfo(device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most, NULL);
    if (most < 2)
        scenario_skip("the device cannot be divided");
    EXPECT(clCreateSubDevices(device, halves, 2, parts, NULL) == CL_SUCCESS);
    cl_context both = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    const char *source = "kernel void count(global int *out, int shift) { out[get_global_id(0) + shift] += 1; }";
    cl_program program = clCreateProgramWithSource(both, 1, &source, NULL, NULL);
    EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "count", NULL);
    cl_int data[COUNT] = {0};
    cl_mem buffer = clCreateBuffer(both, CL_MEM_COPY_HOST_PTR, BYTES, data, NULL);
    SET_ARGUMENT(kernel, 0, buffer);
    for (cl_int i = 0; i < 2; i++) {
        cl_command_queue own = clCreateCommandQueue(both, parts[i], 0, NULL);
        cl_int shift = faulty ? i : 0;
        SET_ARGUMENT(kernel, 1, shift);
        BLAME(LAUNCH(own, kernel));
        clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
        EXPECT(data[1] == i + 1 && scenario_findings("memory/overflow") == (size_t)shift);
        clReleaseCommandQueue(own);
    }
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(both);
    clReleaseDevice(parts[0]);
    clReleaseDevice(parts[1]);
}

SCENARIO(svm_from_an_inner_pointer, OVERFLOW,
         .says = {"past the end of the 2048-byte SVM allocation", "at bytes 2048 to 2051", "only 255 elements"})
{
    cl_int *shared = make_svm(2 * BYTES);
    cl_kernel kernel = make_opaque_fill_kernel(NULL, 3);
    clSetKernelArgSVMPointer(kernel, 0, shared + COUNT + faulty);
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

SCENARIO(fine_grained_svm, OVERFLOW, .says = {"at bytes 1020 to 1023"})
{
    cl_int *shared = make_fine_svm(faulty ? BYTES - sizeof(cl_int) : BYTES);
    cl_kernel kernel = make_opaque_fill_kernel(NULL, 3);
    clSetKernelArgSVMPointer(kernel, 0, shared);
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
    EXPECT(*shared == 3);
}

SCENARIO(svm_freed_by_the_queue, OVERFLOW)
{
    make_svm(1);
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, faulty ? BYTES - 1 : BYTES, 0);
    cl_kernel kernel = make_opaque_fill_kernel(NULL, 3);
    clSetKernelArgSVMPointer(kernel, 0, shared);
    BLAME(LAUNCH(queue, kernel));
    EXPECT(clEnqueueSVMFree(queue, 1, &shared, NULL, NULL, 0, NULL, NULL) == CL_SUCCESS);
    clFinish(queue);
}

SCENARIO(sub_buffer_runs_into_its_parent, OVERFLOW,
         .says = {"past the end of the 1016-byte sub-buffer", "at bytes 1016 to 1023", "its parent"})
{
    cl_mem parent = make_buffer(0, 3 * PART), part = make_sub_buffer(parent, PART, faulty ? BYTES - 8 : BYTES);
    BLAME(LAUNCH(queue, make_opaque_fill_kernel(part, 0x01020304)));
    cl_int last = 0;
    clEnqueueReadBuffer(queue, parent, CL_TRUE, PART + BYTES - sizeof last, sizeof last, &last, 0, NULL, NULL);
    EXPECT(last == 0x01020304); /* not repaired */
}

SCENARIO(sub_buffer_written_before_its_start, OVERFLOW, .says = {"at byte -2\""})
{
    cl_mem part = make_sub_buffer(make_buffer(0, 3 * PART), PART, BYTES);
    BLAME(LAUNCH(queue, make_poke_kernel(part, faulty ? -2 : 0, 1)));
    clFinish(queue);
}

SCENARIO(sub_buffer_runs_through_its_parent, OVERFLOW, .says = {"at bytes 1000 to 1023"})
{
    cl_mem part = make_sub_buffer(make_buffer(0, PART + (faulty ? 1010 : BYTES)), PART, faulty ? 1000 : BYTES);
    BLAME(LAUNCH(queue, make_opaque_fill_kernel(part, 0x01020304)));
    clFinish(queue);
    EXPECT(scenario_findings("memory/overflow") == faulty);
}

/* PoCL 7 divides the rest of the parent into further sub-buffers of its own. */
SCENARIO(sub_buffer_of_an_uneven_size_and_its_parent)
{
    cl_mem parent = make_buffer(0, 3 * PART + 1);
    LAUNCH(queue, make_opaque_fill_kernel(make_sub_buffer(parent, PART, BYTES + 8), 1));
    LAUNCH(queue, make_opaque_fill_kernel(parent, 2));
    EXPECT(first_int(parent) == 2);
}

SCENARIO(sub_buffers_side_by_side_in_one_kernel)
{
    cl_mem parent = make_buffer(0, 2 * PART);
    cl_mem left = make_sub_buffer(parent, 0, PART), right = make_sub_buffer(parent, PART, PART);
    cl_kernel kernel =
        make_kernel(OPAQUE_IDS "kernel void meet(global int *left, global int *right) { left[1023] = *right = 7; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, left) && !SET_ARGUMENT(kernel, 1, right));
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    EXPECT(first_int(right) == 7);
}

SCENARIO(sub_buffers_side_by_side_in_two_queues)
{
    cl_mem parent = make_buffer(0, 2 * PART);
    cl_command_queue queues[] = {queue, make_queue(0)};
    cl_kernel kernels[2];
    for (size_t i = 0; i < 2; i++) {
        cl_mem part = make_sub_buffer(parent, i * PART, PART);
        kernels[i] = make_kernel(OPAQUE_IDS "kernel void count(global int4 *out) { out[get_global_id(0)] += 1; }");
        SET_ARGUMENT(kernels[i], 0, part);
    }
    for (size_t i = 0; i < 400; i++) {
        LAUNCH(queues[i % 2], kernels[i % 2]);
        clFlush(queues[i % 2]);
    }
    clFinish(queues[0]);
    clFinish(queues[1]);
}

/* What the host does through a mapping cannot be told from what the kernel does. */
SCENARIO(sub_buffer_beside_a_mapping)
{
    cl_mem parent = make_buffer(0, 2 * PART);
    cl_mem left = make_sub_buffer(parent, 0, PART), right = make_sub_buffer(parent, PART, PART);
    volatile cl_int *mapped = clEnqueueMapBuffer(queue, right, CL_TRUE, CL_MAP_WRITE, 0, PART, 0, NULL, NULL, NULL);
    cl_event launched;
    LAUNCH_WITH_EVENT(queue, make_opaque_fill_kernel(left, 1), launched);
    clFlush(queue);
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE; ++*mapped)
        clGetEventInfo(launched, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    clEnqueueUnmapMemObject(queue, right, (void *)mapped, 0, NULL, NULL);
    clFinish(queue);
    clReleaseEvent(launched);
}
