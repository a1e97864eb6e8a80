/* Objects that are alive at exit. */
#include "validate/calls.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

SCENARIO(buffers_in_loop, .rule = "leak/object", .says = {"10 buffers (10240 bytes)", "clReleaseMemObject"})
{
    for (int i = 0; i < 10; i++) {
        cl_mem buffer = BLAME(clCreateBuffer(context, 0, BYTES, NULL, NULL));
        if (!faulty)
            clReleaseMemObject(buffer);
    }
}

SCENARIO(event_overwritten, .rule = "leak/object", .says = {"99 events"})
{
    cl_event event = NULL;
    for (int i = 0; i < 100; i++) {
        if (event && !faulty)
            clReleaseEvent(event);
        BLAME(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    }
    clFinish(queue);
    clReleaseEvent(event);
}

SCENARIO(retained_once_too_often, .rule = "leak/object", .says = {"1 queue"})
{
    cl_command_queue own = BLAME(clCreateCommandQueue(context, device, 0, NULL));
    if (faulty)
        clRetainCommandQueue(own);
    clReleaseCommandQueue(own);
}

SCENARIO(svm_never_freed, .rule = "leak/object", .says = {"(1024 bytes)", "never freed"}, .driver = "plain")
{
    void *pointer = BLAME(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0));
    if (!faulty)
        clSVMFree(context, pointer);
}

static cl_mem for_handler, for_destructor;

static void release_in_handler(void)
{
    if (for_handler)
        clReleaseMemObject(for_handler);
}

/* Before the layer is loaded, so it runs after the layer's own handlers. */
__attribute__((constructor)) static void register_handler(void)
{
    atexit(release_in_handler);
}

__attribute__((destructor)) static void release_in_destructor(void)
{
    if (for_destructor)
        clReleaseMemObject(for_destructor);
}

SCENARIO(released_at_exit, .driver = "plain")
{
    for_handler = new_buffer();
    for_destructor = new_buffer();
}

SCENARIO(child_leaves_objects_to_parent, .driver = "plain")
{
    pid_t child = fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    EXPECT(waitpid(child, NULL, 0) == child);
}

/* A child's report can be read here. It makes its own objects, which the test driver allows. */
static void exit_after(void (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        queue = clCreateCommandQueue(context, device, 0, NULL);
        work();
        exit(EXIT_SUCCESS);
    }
    EXPECT(waitpid(child, NULL, 0) == child);
}

static void leave_lasting_objects(void)
{
    cl_program program = new_program("kernel void a(void) {} kernel void b(void) {} kernel void c(void) {}");
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    clCreateKernel(program, "a", NULL);
    clCreateKernel(program, "b", NULL);
    clCreateKernel(program, "c", NULL);
    clCreateBuffer(context, 0, BYTES, NULL, NULL);
}

SCENARIO(lasting_objects_take_few_lines, .driver = "plain", .leaks = true)
{
    exit_after(leave_lasting_objects);
    EXPECT(scenario_findings("leak/object") == 7);
    EXPECT(scenario_prints("[leak/object]") == 1 && scenario_prints("note: a buffer of 1024 bytes") == 1);
    EXPECT(scenario_prints("7 objects were created once") == 1 && scenario_prints("and 1 more") == 1);
    EXPECT(scenario_prints("") == 9);
}

static void leak_in_loop_too(void)
{
    leave_lasting_objects();
    for (int i = 0; i < 50; i++)
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
}

SCENARIO(loop_stands_out, .driver = "plain", .leaks = true)
{
    exit_after(leak_in_loop_too);
    EXPECT(scenario_prints("50 samplers") == 1 && scenario_prints("#0 leak_in_loop_too") == 1);
    EXPECT(scenario_prints("#0 ") == 1);
}
