/* An OpenCL program for the trace and the timeline, which takes the steps that its arguments name. */
#include <CL/cl.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 64, BYTES = N * sizeof(cl_float) };

static const char *source =
    "typedef struct { char tag; float mass; int2 cell; uchar path[2]; } body;\n"
    "kernel void mixed(global float *out, local int *scratch, body b, float4 v, long n, global int *none) {}\n"
    "kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }";

static cl_device_id device;
static cl_context context;
static cl_command_queue first, second;
static cl_mem input;
static cl_program program;
static cl_kernel scale;
static cl_float data[N];
static const size_t items = N;

static void set_up(void)
{
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0}, 1,
                              &device, NULL, NULL, NULL);
    first = clCreateCommandQueue(context, device, 0, NULL);
    second = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    input = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, BYTES, data, NULL); /* created */
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "-DTEXT=\"a\"\n-w", NULL, NULL);
    scale = clCreateKernel(program, "scale", NULL);
    cl_float factor = 0.1F;
    clSetKernelArg(scale, 0, sizeof(cl_mem), &input);
    clSetKernelArg(scale, 1, sizeof factor, &factor);
}

static void launch(cl_command_queue queue, const cl_event *after, cl_event *event)
{
    clEnqueueNDRangeKernel(queue, scale, 1, NULL, &items, NULL, after != NULL, after, event); /* launched */
}

/* A write, a launch on the other queue and a read, each after the one before, and all after a user event. */
static void use_two_queues(void)
{
    cl_event events[3] = {clCreateUserEvent(context, NULL)};
    clEnqueueWriteBuffer(first, input, CL_FALSE, 0, BYTES, data, 1, &events[0], &events[1]);
    clFlush(first);
    launch(second, &events[1], &events[2]);
    clFlush(second);
    clSetUserEventStatus(events[0], CL_COMPLETE);
    clEnqueueReadBuffer(first, input, CL_TRUE, 0, BYTES / 2, data, 1, &events[2], NULL);
    clFinish(second);
    for (int i = 0; i < 3; i++)
        clReleaseEvent(events[i]);
}

static void pass_all_types(void)
{
    struct {
        cl_char tag;
        cl_float mass;
        cl_int2 cell;
        cl_uchar path[2];
    } body;
    memset(&body, getpid(), sizeof body); /* for the padding */
    body.tag = -1, body.mass = 1e-3F, body.cell = (cl_int2){{4, -7}}, body.path[0] = 200, body.path[1] = 0;
    cl_float4 vector = {{1, -0.0F, 16777216, __builtin_inff()}};
    cl_long count = -(INT64_C(1) << 40);
    cl_kernel kernel = clCreateKernel(program, "mixed", NULL);
    cl_float *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    feclearexcept(FE_ALL_EXCEPT);
    clSetKernelArgSVMPointer(kernel, 0, shared + 2);
    clSetKernelArg(kernel, 1, 128, NULL);
    clSetKernelArg(kernel, 2, sizeof body, &body);
    clSetKernelArg(kernel, 3, sizeof vector, &vector);
    clSetKernelArg(kernel, 4, sizeof count, &count);
    clSetKernelArg(kernel, 5, sizeof(cl_mem), NULL);
    if (fetestexcept(FE_ALL_EXCEPT))
        abort();
    clEnqueueTask(first, kernel, 0, NULL, NULL);
    clFinish(first);
    clSVMFree(context, shared);
    clReleaseKernel(kernel);
}

static void ask_about(cl_command_queue queue)
{
    cl_command_queue_properties flags = 0, list[8] = {0};
    size_t size = 0;
    cl_event event;
    cl_ulong time = 0;
    cl_uint devices = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    clFinish(queue);
    cl_int status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    clReleaseEvent(event);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    printf("flags %lu, list of %zu: %lu, profiling %d\n", (unsigned long)flags, size, (unsigned long)list[1], status);
}

static void ask_about_profiling(void)
{
    ask_about(first);
    ask_about(second);
    for (cl_queue_properties flags = 0; flags <= CL_QUEUE_PROFILING_ENABLE; flags++) {
        cl_command_queue queue = clCreateCommandQueueWithProperties(
            context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, 0}, NULL);
        ask_about(queue);
        clReleaseCommandQueue(queue);
    }
}

static void ask_about_binary(void)
{
    size_t size;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
}

static void make_mistakes(void)
{
    clEnqueueCopyBuffer(first, input, input, 0, 8, 32, 0, NULL, NULL);
    clCreateBuffer(context, 0, 0, NULL, NULL);
    clWaitForEvents(2, (const cl_event *)16);
    clRetainMemObject((cl_mem)data);
}

static void race(void)
{
    clEnqueueFillBuffer(first, input, &(cl_float){1}, sizeof(cl_float), 0, BYTES, 0, NULL, NULL);
    launch(second, NULL, NULL);
    clFinish(first);
    clFinish(second);
}

static void CL_CALLBACK call_back(cl_mem memory, void *aborts)
{
    (void)memory;
    clFlush(first);
    if (aborts)
        abort();
}

static void release_with_callback(void *aborts)
{
    cl_mem doomed = clCreateBuffer(context, 0, 1, NULL, NULL);
    clSetMemObjectDestructorCallback(doomed, call_back, aborts);
    clReleaseMemObject(doomed);
}

static void nest(void)
{
    release_with_callback(NULL);
}

static void crash(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    release_with_callback(data);
}

static void *launch_many(void *unused)
{
    for (int i = 0; i < 1000; i++)
        launch(first, NULL, NULL);
    clFinish(first);
    return unused;
}

static void use_a_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, launch_many, NULL);
    pthread_join(thread, NULL);
}

static void overlap(void)
{
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    for (size_t i = 0; i < N; i++)
        clEnqueueFillBuffer(queue, input, data, sizeof *data, i * sizeof *data, sizeof *data, 0, NULL, NULL);
    clFinish(queue);
    clReleaseCommandQueue(queue);
}

static void close_descriptors(void)
{
    closefrom(STDERR_FILENO + 1);
}

static void fork_a_child(void)
{
    if (fork() == 0)
        _exit(clGetPlatformIDs(0, NULL, &(cl_uint){0}));
    wait(NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {
        {"queues", use_two_queues},
        {"types", pass_all_types},
        {"profiling", ask_about_profiling},
        {"mistakes", make_mistakes},
        {"race", race},
        {"nest", nest},
        {"crash", crash},
        {"thread", use_a_thread},
        {"overlap", overlap},
        {"close", close_descriptors},
        {"fork", fork_a_child},
        {"binary", ask_about_binary},
    };
    set_up();
    for (int word = 1; word < argc; word++) {
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
            if (strcmp(argv[word], steps[i].name) == 0)
                steps[i].take();
        }
    }
    clReleaseKernel(scale);
    clReleaseProgram(program);
    clReleaseMemObject(input);
    clReleaseCommandQueue(first);
    clReleaseCommandQueue(second);
    clReleaseContext(context);
}
