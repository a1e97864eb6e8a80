/* What a program may do to its own process: fork, exit at any moment, and close descriptors. */
#include "crowd.h"
#include "harness/fixture.h"
#include "random.h"
#include "valid.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { CHILD_SECONDS = 60, DESCRIPTORS = 100 };

static atomic_bool is_over;
static atomic_uint programs_run;

static void keep_busy(unsigned number)
{
    for (unsigned seed = 1000 * number; !is_over; seed++) {
        valid_run(context, seed, 20);
        programs_run++;
    }
}

/* Runs `body` in each of several children, with the exit handlers, and expects all to end well. */
static void in_children(unsigned count, void (*body)(bool), bool faulty)
{
    for (unsigned i = 0; i < count * setting("STRESS_ROUNDS", 1); i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(CHILD_SECONDS);
            body(faulty);
            exit(EXIT_SUCCESS);
        }
        int status = -1;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
}

static void use_inherited_queue(bool faulty)
{
    if (faulty)
        EXPECT(BLAME(clFinish(queue)) == CL_INVALID_COMMAND_QUEUE);
}

/* Each thread reads the debug information when it starts, and so some do at each fork. */
SCENARIO(fork_among_threads, POLLS, .rule = "handle/inherited", .driver = "plain")
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    scenario_skip("a sanitizer's own allocator can deadlock after fork");
#endif
    crowd_start(keep_busy);
    in_children(20, use_inherited_queue, faulty);
    is_over = true;
    crowd_join();
}

SCENARIO(fork_with_commands_in_flight, .rule = "handle/inherited")
{
    cl_kernel kernel = make_fill_kernel(make_buffer(0, BYTES), 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    OK(LAUNCH(queue, kernel));
    in_children(1, use_inherited_queue, faulty);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
    OK(clFinish(queue));
}

/* Leaves the heap this much, and no way to get more. */
static void use_up_memory(size_t slack)
{
    static void *hoard;
    void *spared = malloc(slack);
    EXPECT(setrlimit(RLIMIT_DATA, &(struct rlimit){1, 1}) == 0);
    for (size_t size = 1 << 16; size >= sizeof hoard; size /= 2) {
        for (void **block; (block = malloc(size)); hoard = block)
            *block = hoard;
    }
    free(spared);
}

/* The finding needs the debug information, and libdw does not survive every allocation that fails. */
SCENARIO(mistake_with_little_memory, .driver = "plain", .options = "json_path=/dev/null")
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    scenario_skip("a sanitizer has replaced malloc");
#endif
    for (size_t slack = 1; slack < 120000; slack += 1000) {
        pid_t child = fork();
        if (child == 0) {
            use_up_memory(slack);
            _exit(clFinish(NULL) == CL_INVALID_COMMAND_QUEUE ? EXIT_SUCCESS : EXIT_FAILURE);
        }
        int status = -1;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
}

static void exit_behind_gate(void)
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel kernel = make_fill_kernel(buffer, 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    static cl_int data[COUNT];
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, data, 1, &gate, NULL));
    for (int i = 0; i < 1000; i++)
        OK(LAUNCH(queue, kernel));
    OK(clFlush(queue));
    exit(EXIT_SUCCESS);
}

SCENARIO(exit_with_commands_in_flight, .leaks = true)
{
    exit_behind_gate();
}

SCENARIO(exit_with_commands_in_flight_without_events, .leaks = true, .driver = "nvidia")
{
    exit_behind_gate();
}

static void CL_CALLBACK exit_now(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    exit(EXIT_SUCCESS);
}

SCENARIO(exit_in_callback, .leaks = true, .driver = "plain")
{
    cl_event gate = clCreateUserEvent(context, NULL), marker = NULL;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, exit_now, NULL));
    clSetUserEventStatus(gate, CL_COMPLETE);
    scenario_fail(__FILE__, __LINE__, "to have exited");
}

SCENARIO(exit_among_threads, POLLS, .leaks = true, .driver = "plain", .options = "disable=sync/read-not-awaited")
{
#ifdef __SANITIZE_ADDRESS__
    /* This replaces the check at exit, which does not see the caller's stack of a thread that is on the layer's own. */
    __lsan_do_leak_check();
#endif
    crowd_start(keep_busy);
    while (programs_run < 2 * CROWD_SIZE)
        usleep(100);
    exit(EXIT_SUCCESS);
}

static void copy_within(cl_mem buffer, bool overlaps)
{
    BLAME(clEnqueueCopyBuffer(queue, buffer, buffer, 0, overlaps ? 16 : 512, 512, 0, NULL, NULL));
}

static void close_from(int first)
{
    for (int descriptor = first; descriptor < DESCRIPTORS; descriptor++)
        close(descriptor);
}

SCENARIO(all_descriptors_closed, .rule = "range/overlap", .driver = "plain")
{
    close_from(0);
    valid_run(context, 1, 20);
    copy_within(make_buffer(0, BYTES), faulty);
    /* A daemon counts on getting the standard three next. */
    EXPECT(open("/dev/null", O_RDWR) == STDIN_FILENO);
}

/* The numbers that were stderr, the log and the debug information now belong to the program's own files. */
SCENARIO(all_descriptors_reused, .rule = "range/overlap", .driver = "plain")
{
    cl_mem buffer = make_buffer(0, BYTES);
    copy_within(buffer, faulty);
    close_from(0);
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++)
        EXPECT(memfd_create("results", 0) == descriptor);
    valid_run(context, 1, 20);
    copy_within(buffer, faulty);
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++) {
        struct stat status;
        EXPECT(fstat(descriptor, &status) == 0 && status.st_size == 0);
    }
}
