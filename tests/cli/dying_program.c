/* An OpenCL program that takes the steps which its arguments name, most of which end it. */
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *source = "kernel void stray(global int *out) { out[(ulong)out[0] << 46] = 1; }\n"
                            "kernel void endless(volatile global int *out) { while (out[0]) out[1]++; }\n"
                            "kernel void brief(global int *out) { out[1] = 1; }";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_program program;
static char **rest; /* of the arguments */

static cl_kernel kernel_named(const char *name)
{
    if (!program) {
        program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    }
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    return kernel;
}

static void open_queue(void)
{
    cl_int ones[] = {1, 1};
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL); /* opened */
}

static void launch(void)
{
    clEnqueueTask(queue, kernel_named(*rest++), 0, NULL, NULL); /* launched */
}

static void launch_many(void)
{
    cl_kernel kernel = kernel_named("brief");
    for (int i = 0; i < 5000; i++)
        clEnqueueTask(queue, kernel, 0, NULL, NULL);
}

/* All later commands stay in flight. */
static void block_queue(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL); /* blocked */
}

static void enqueue_refused(void)
{
    clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1000, 0, NULL, NULL);
}

static void finish(void)
{
    clFinish(queue); /* finishing */
}

static void CL_CALLBACK call_and_take_rest(cl_mem memory, void *unused);

/* The remaining steps are taken inside an OpenCL call, after a nested one has returned. */
static void enter_call(void)
{
    cl_mem memory = clCreateBuffer(context, 0, 1, NULL, NULL);
    clSetMemObjectDestructorCallback(memory, call_and_take_rest, NULL);
    clReleaseMemObject(memory); /* releasing */
}

static void *take_rest(void *unused);

/* The remaining steps are taken by a new thread. */
static void start_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, take_rest, NULL);
    pthread_join(thread, NULL);
}

/* The child takes the remaining steps, and the parent succeeds. */
static void start_child(void)
{
    pid_t child = fork();
    if (child)
        exit(waitpid(child, NULL, 0) != child);
}

static void await_input(void)
{
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
}

static void raise_signal(void)
{
    int number = (int)strtol(*rest++, NULL, 10);
    signal(number, SIG_DFL);
    raise(number);
}

static void set_alarm(void)
{
    alarm(1);
}

static void exit_at_once(void)
{
    _exit((int)strtol(*rest, NULL, 10));
}

static void execute(void)
{
    execvp(*rest, rest);
}

static void *take_rest(void *unused)
{
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {
        {"open", open_queue},         {"launch", launch},       {"many", launch_many},
        {"block", block_queue},       {"finish", finish},       {"in-call", enter_call},
        {"refused", enqueue_refused}, {"thread", start_thread}, {"fork", start_child},
        {"await", await_input},       {"raise", raise_signal},  {"alarm", set_alarm},
        {"_exit", exit_at_once},      {"exec", execute},        {"abort", abort},
    };
    while (*rest) {
        size_t i = 0;
        while (strcmp(steps[i].name, *rest) != 0 && i + 1 < sizeof steps / sizeof *steps)
            i++;
        rest++;
        steps[i].take();
    }
    return unused;
}

static void CL_CALLBACK call_and_take_rest(cl_mem memory, void *unused)
{
    (void)memory;
    clGetPlatformIDs(1, &platform, NULL);
    take_rest(unused);
}

int main(int argc, char **argv)
{
    (void)argc;
    rest = argv + 1;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    clGetPlatformIDs(1, &platform, NULL);
    take_rest(NULL);
}
