/* A program cannot tell that its memory is padded, or that its launches are checked. Where drivers differ, it compares
 * with a buffer over host memory, which is never padded, or with a launch that has nothing to check. */
#include "harness/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PART = 4096 };

#define ASK(type, function, object, name)                                  \
    __extension__({                                                        \
        type answer;                                                       \
        EXPECT(function(object, name, sizeof answer, &answer, NULL) == 0); \
        answer;                                                            \
    })
#define MEMORY(type, memory, name) ASK(type, clGetMemObjectInfo, memory, name)
#define EVENTUALLY(condition)                                \
    for (int tries = 0; !(condition); tries++, usleep(1000)) \
    EXPECT(tries < 10000)

static cl_mem create_unpadded(void)
{
    static _Alignas(PART) char bytes[2 * PART];
    return clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, sizeof bytes, bytes, NULL);
}

static cl_mem create_part(cl_mem parent, size_t origin, size_t size, cl_int *error)
{
    return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, error);
}

SCENARIO(queries_of_buffers_and_sub_buffers)
{
    static char data[PART + 3];
    const cl_mem_flags choices[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                    CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_READ_ONLY,
                                    CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        cl_mem_flags flags = choices[i];
        cl_mem buffer = clCreateBuffer(context, flags, sizeof data, flags & CL_MEM_COPY_HOST_PTR ? data : NULL, NULL);
        EXPECT(MEMORY(cl_mem_object_type, buffer, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER);
        EXPECT(MEMORY(cl_mem_flags, buffer, CL_MEM_FLAGS) == flags);
        EXPECT(MEMORY(size_t, buffer, CL_MEM_SIZE) == sizeof data);
        EXPECT(MEMORY(size_t, buffer, CL_MEM_OFFSET) == 0);
        EXPECT(MEMORY(void *, buffer, CL_MEM_HOST_PTR) == NULL);
        EXPECT(MEMORY(cl_mem, buffer, CL_MEM_ASSOCIATED_MEMOBJECT) == NULL);
        EXPECT(MEMORY(cl_context, buffer, CL_MEM_CONTEXT) == context);
        EXPECT(MEMORY(cl_uint, buffer, CL_MEM_REFERENCE_COUNT) == 1);

        cl_mem part = create_part(buffer, PART, 3, NULL);
        EXPECT(!(MEMORY(cl_mem_flags, part, CL_MEM_FLAGS) & ~flags));
        EXPECT(MEMORY(size_t, part, CL_MEM_SIZE) == 3);
        EXPECT(MEMORY(size_t, part, CL_MEM_OFFSET) == PART);
        EXPECT(MEMORY(void *, part, CL_MEM_HOST_PTR) == NULL);
        EXPECT(MEMORY(cl_mem, part, CL_MEM_ASSOCIATED_MEMOBJECT) == buffer);
        clReleaseMemObject(part);
        clReleaseMemObject(buffer);
    }
}

SCENARIO(references_of_a_parent)
{
    cl_mem plain = create_unpadded(), padded = make_buffer(0, 2 * PART);
    make_sub_buffer(plain, 0, PART);
    make_sub_buffer(padded, 0, PART);
    EXPECT(MEMORY(cl_uint, padded, CL_MEM_REFERENCE_COUNT) == MEMORY(cl_uint, plain, CL_MEM_REFERENCE_COUNT));
    clReleaseMemObject(plain);
}

SCENARIO(parent_released_before_its_sub_buffer, .driver = "nvidia,fragile_views")
{
    cl_mem parent = clCreateBuffer(context, 0, 2 * PART, NULL, NULL);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){PART, PART}, NULL);
    EXPECT(!clReleaseMemObject(parent) && !clReleaseMemObject(part));
}

struct references {
    cl_uint context, queue, event;
};

/* While a finished launch's event, and its buffer, exist. */
static struct references count_references(cl_kernel kernel, cl_mem buffer)
{
    cl_event launched;
    SET_ARGUMENT(kernel, 0, buffer);
    clEnqueueTask(queue, kernel, 0, NULL, &launched);
    clFinish(queue);
    usleep(20000); /* drivers let go of a command a moment after it has ended */
    struct references counts = {ASK(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT),
                                ASK(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT),
                                ASK(cl_uint, clGetEventInfo, launched, CL_EVENT_REFERENCE_COUNT)};
    clReleaseEvent(launched);
    clReleaseMemObject(buffer);
    return counts;
}

SCENARIO(references_of_context_queue_and_event)
{
    /* Made to pass for an accelerator, PoCL gives some of its own references to the commands of the check. */
    bool is_disguised = getenv("SCENARIO_LAYERS");
    if (is_disguised)
        skip_on("PoCL 7.", "the driver counts each buffer of the check");
    cl_kernel kernel = make_fill_kernel(NULL, 1);
    bool is_same = false;
    for (int i = 0; !is_same && i < 20; i++) {
        struct references plain = count_references(kernel, create_unpadded());
        struct references checked = count_references(kernel, clCreateBuffer(context, 0, BYTES, NULL, NULL));
        cl_uint fewest = is_disguised ? 1 : plain.event;
        is_same = checked.context <= plain.context && checked.queue <= plain.queue && checked.event <= plain.event &&
                  checked.event >= fewest && checked.context && checked.queue;
    }
    EXPECT(is_same);
}

SCENARIO(events_of_launches)
{
    skip_on("rusticl", "the driver gives a slow kernel no time");
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel slow =
        make_kernel("kernel void slow(volatile global int *out) { for (int i = 0; i < 1 << 20; i++) ++*out; }");
    SET_ARGUMENT(slow, 0, buffer);
    cl_event before, launched, after;
    clEnqueueMarkerWithWaitList(timed, 0, NULL, &before);
    clEnqueueNDRangeKernel(timed, slow, 1, NULL, &(size_t){1}, NULL, 0, NULL, &launched);
    clEnqueueTask(timed, make_fill_kernel(buffer, 1), 0, NULL, &after);
    clFinish(timed);

    EXPECT(ASK(cl_command_type, clGetEventInfo, launched, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_NDRANGE_KERNEL);
    EXPECT(ASK(cl_command_queue, clGetEventInfo, launched, CL_EVENT_COMMAND_QUEUE) == timed);
    EXPECT(ASK(cl_int, clGetEventInfo, launched, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE);
    cl_ulong start = ASK(cl_ulong, clGetEventProfilingInfo, launched, CL_PROFILING_COMMAND_START);
    cl_ulong end = ASK(cl_ulong, clGetEventProfilingInfo, launched, CL_PROFILING_COMMAND_END);
    EXPECT(end - start > 100000); /* no device counts to a million in less; a check takes microseconds */
    EXPECT(end <= ASK(cl_ulong, clGetEventProfilingInfo, after, CL_PROFILING_COMMAND_START));
    clReleaseEvent(before);
    clReleaseEvent(launched);
    clReleaseEvent(after);
}

static cl_event started;

static void CL_CALLBACK raise_flag(cl_event event, cl_int status, void *flag)
{
    EXPECT(event == started && status >= CL_COMPLETE);
    *(volatile cl_int *)flag = 1;
}

SCENARIO(callback_for_the_start_comes_before_the_end)
{
    cl_int *flag = make_fine_svm(sizeof *flag);
    *flag = 0;
    cl_mem seen = make_buffer(0, BYTES);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_kernel kernel = make_kernel("kernel void await(volatile global int *flag, global int *seen)"
                                   "{ for (long i = 0; i < 1L << 36 && !*flag; i++); *seen = *flag; }");
    EXPECT(!clSetKernelArgSVMPointer(kernel, 0, flag) && !SET_ARGUMENT(kernel, 1, seen));
    clEnqueueTask(queue, kernel, 1, &gate, &started);
    clSetEventCallback(started, CL_RUNNING, raise_flag, flag);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(first_int(seen) == 1);
    clReleaseEvent(started);
    clReleaseEvent(gate);
}

static void CL_CALLBACK copy_word(void *arguments)
{
    cl_int *const *buffers = arguments;
    *buffers[1] = *buffers[0];
}

SCENARIO(native_kernel_gets_the_data)
{
    if (!(ASK(cl_device_exec_capabilities, clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES) &
          CL_EXEC_NATIVE_KERNEL))
        scenario_skip("the device has no native kernels");
    cl_mem buffers[] = {make_buffer(0, BYTES), make_buffer(0, BYTES)};
    LAUNCH(queue, make_fill_kernel(buffers[0], 8));
    EXPECT(!clEnqueueNativeKernel(queue, copy_word, buffers, sizeof buffers, 2, buffers,
                                  (const void *[]){&buffers[0], &buffers[1]}, 0, NULL, NULL));
    EXPECT(first_int(buffers[1]) == 8);
}

static _Atomic(void *) destroyed[2];
static _Atomic size_t destroyed_count;

static void CL_CALLBACK note_memory(cl_mem memory, void *unused)
{
    (void)unused;
    destroyed[destroyed_count++] = memory;
}

SCENARIO(destructor_waits_for_sub_buffers_and_commands)
{
    cl_mem parent = clCreateBuffer(context, 0, 2 * PART, NULL, NULL), part = create_part(parent, PART, BYTES, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_kernel kernel =
        clCreateKernel(make_program("kernel void one(global int *out) { *out = 1; }", NULL), "one", NULL);
    clSetMemObjectDestructorCallback(parent, note_memory, NULL);
    SET_ARGUMENT(kernel, 0, part);
    clEnqueueTask(queue, kernel, 1, &gate, NULL);
    clReleaseKernel(kernel);
    clReleaseMemObject(parent);
    clReleaseMemObject(part);
    EXPECT(destroyed_count == 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    clFinish(queue);
    EVENTUALLY(destroyed[0]);
    EXPECT(destroyed[0] == parent && destroyed_count == 1);
}

static void CL_CALLBACK note_context(cl_context gone, void *unused)
{
    (void)unused;
    destroyed[destroyed_count++] = gone;
}

SCENARIO(context_is_destroyed)
{
    if (clSetContextDestructorCallback(context, note_context, NULL) != CL_SUCCESS)
        scenario_skip("the platform has no such callbacks");
    LAUNCH(queue, make_fill_kernel(make_buffer(0, BYTES), 1));
    clFinish(queue);
    fixture_close();
    EVENTUALLY(destroyed[0]);
}

SCENARIO(transfers_maps_and_migration)
{
    skip_on("rusticl", "the driver does not count mappings");
    cl_int data[2 * PART / sizeof(cl_int)];
    const size_t half = PART / sizeof(cl_int);
    for (size_t i = 0; i < 2 * half; i++)
        data[i] = (cl_int)i;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    cl_mem part = make_sub_buffer(buffer, PART, PART);
    EXPECT(first_int(buffer) == 0 && first_int(part) == (cl_int)half);

    LAUNCH(queue, make_fill_kernel(part, -1));
    EXPECT(!clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    EXPECT(!clEnqueueCopyBuffer(queue, buffer, buffer, PART, 0, sizeof(cl_int), 0, NULL, NULL));
    cl_int *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof data, 0, NULL, NULL, NULL);
    EXPECT(MEMORY(cl_uint, buffer, CL_MEM_MAP_COUNT) == 1);
    EXPECT(mapped[0] == -1 && mapped[1] == 1 && mapped[half + COUNT - 1] == -1);
    EXPECT(mapped[2 * half - 1] == data[2 * half - 1]);
    mapped[half] = 9;
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    EXPECT(first_int(part) == 9);
    clReleaseMemObject(buffer);
}

SCENARIO(image_over_a_buffer)
{
    if (!ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT))
        scenario_skip("the device has no images");
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES), out = make_buffer(0, BYTES);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = COUNT / 4, .buffer = buffer};
    cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape, NULL, NULL);
    EXPECT(image && ASK(cl_mem, clGetImageInfo, image, CL_IMAGE_BUFFER) == buffer);
    EXPECT(!(MEMORY(cl_mem_flags, image, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR));
    cl_kernel kernel = make_kernel("kernel void look(read_only image1d_buffer_t in, global int *out)"
                                   "{ *out = read_imagei(in, 0).x + read_imagei(in, 63).w; }");
    EXPECT(!SET_ARGUMENT(kernel, 0, image) && !SET_ARGUMENT(kernel, 1, out));
    LAUNCH(queue, make_fill_kernel(buffer, 21));
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    EXPECT(first_int(out) == 42);
    clReleaseMemObject(image);
}

SCENARIO(buffer_copied_to_an_image)
{
    if (!ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT))
        scenario_skip("the device has no images");
    const size_t corner[3] = {0}, region[3] = {8, 8, 1};
    cl_float given[COUNT], seen[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        given[i] = (cl_float)i;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, sizeof given), image = make_image(CL_MEM_READ_WRITE, 8, 8, 0);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof given, given, 0, NULL, NULL);
    clEnqueueCopyBufferToImage(queue, buffer, image, 0, corner, region, 0, NULL, NULL);
    clEnqueueReadImage(queue, image, CL_TRUE, corner, region, 0, 0, seen, 0, NULL, NULL);
    EXPECT(seen[1] == 1 && seen[COUNT - 1] == COUNT - 1);
}

static void collect_errors(cl_mem buffer, cl_int errors[5])
{
    cl_int value = 0;
    const cl_buffer_region regions[] = {{2 * PART, 4}, {1, 4}, {0, 0}};
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++) {
        cl_mem part = create_part(buffer, regions[i].origin, regions[i].size, &errors[i]);
        if (part) /* NVIDIA's driver asks for no alignment */
            clReleaseMemObject(part);
    }
    errors[3] = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 2 * PART - 1, sizeof value, &value, 0, NULL, NULL);
    errors[4] = clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL);
}

SCENARIO(error_codes, .options = "disable=range,param,launch,driver")
{
    cl_int expected[5], errors[5];
    cl_mem plain = create_unpadded(), padded = make_buffer(0, 2 * PART);
    collect_errors(plain, expected);
    collect_errors(padded, errors);
    EXPECT(memcmp(errors, expected, sizeof errors) == 0);

    cl_event event = NULL;
    cl_kernel kernel = make_fill_kernel(padded, 1);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1 << 20}, &(size_t){1 << 20}, 0, NULL, &event) < 0);
    EXPECT(!event && first_int(padded) == 0);
    clReleaseMemObject(plain);
}

static void CL_CALLBACK free_them(cl_command_queue on, cl_uint count, void **pointers, void *expected)
{
    (void)on;
    EXPECT(count == 1 && pointers[0] == expected);
    clSVMFree(context, pointers[0]);
}

SCENARIO(svm_alignment_and_freeing)
{
    EXPECT((uintptr_t)make_svm(3) % sizeof(cl_long16) == 0);
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 128);
    EXPECT(shared && (uintptr_t)shared % 128 == 0);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, shared, NULL);
    EXPECT(MEMORY(void *, buffer, CL_MEM_HOST_PTR) == shared);
    LAUNCH(queue, make_fill_kernel(buffer, 5));
    EXPECT(first_int(buffer) == 5);
    clReleaseMemObject(buffer);
    EXPECT(clEnqueueSVMFree(queue, 1, &shared, free_them, shared, 0, NULL, NULL) == CL_SUCCESS);
    clFinish(queue);
}

SCENARIO(sub_buffer_over_svm)
{
    enum { ORIGIN = 4096 };
    cl_int *shared = make_svm(ORIGIN + BYTES), found = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, ORIGIN + BYTES, shared, NULL);
    EXPECT(MEMORY(cl_bool, buffer, CL_MEM_USES_SVM_POINTER));
    LAUNCH(queue, make_fill_kernel(make_sub_buffer(buffer, ORIGIN, BYTES), 5));
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, ORIGIN, sizeof found, &found, 0, NULL, NULL);
    EXPECT(found == 5 && clReleaseMemObject(buffer) == CL_SUCCESS);
}

SCENARIO(buffer_larger_than_its_svm, .rule = "range/out-of-bounds", .full = true)
{
    cl_int status;
    void *shared = make_svm(BYTES);
    cl_mem buffer = BLAME(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES + faulty, shared, &status));
    EXPECT(faulty ? status == CL_INVALID_BUFFER_SIZE : clReleaseMemObject(buffer) == CL_SUCCESS);
}

/* The summary is written at exit, so a child process makes it. */
static size_t summaries_after(void (*allocate)(void), const char *text)
{
    pid_t child = fork();
    if (child == 0) {
        fixture_open();
        allocate();
        exit(EXIT_SUCCESS);
    }
    int status = 1;
    waitpid(child, &status, 0);
    EXPECT(status == 0);
    return scenario_prints(text);
}

static void allocate_without_room(void)
{
    cl_mem buffers[] = {create_unpadded(), clCreateBuffer(context, 0, 4 * PART, NULL, NULL),
                        clCreateBuffer(context, 0, PART / 4, NULL, NULL)};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        EXPECT(buffers[i] && clReleaseMemObject(buffers[i]) == CL_SUCCESS);
}

SCENARIO(out_of_memory_and_host_memory_go_unguarded, .driver = "max_alloc=16384", .options = "level=full",
         .leaks = true)
{
    EXPECT(summaries_after(allocate_without_room, "2 allocations went unguarded") == 1);
}

static void allocate_at_the_limit(void)
{
    cl_mem buffer =
        clCreateBuffer(context, 0, ASK(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), NULL, NULL);
    EXPECT(buffer && clReleaseMemObject(buffer) == CL_SUCCESS);
}

SCENARIO(largest_buffer_goes_unguarded, .driver = "plain", .options = "level=full", .leaks = true)
{
    EXPECT(summaries_after(allocate_at_the_limit, "1 allocation went unguarded") == 1);
}
