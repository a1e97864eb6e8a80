/* Many threads create, launch, release and call back at once. */
#include "crowd.h"
#include "harness/fixture.h"
#include "random.h"
#include "valid.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned repeats(unsigned usual)
{
    return usual * setting("STRESS_ROUNDS", 1);
}

static void run_crowd(void (*work)(unsigned))
{
    crowd_start(work);
    crowd_join();
}

static void run_random_program(unsigned number)
{
    valid_run(context, setting("STRESS_SEED", 1) + number, repeats(200));
}

SCENARIO(random_programs, POLLS, .driver = "async_build")
{
    run_crowd(run_random_program);
}

SCENARIO(random_programs_in_step, POLLS, .driver = "nvidia", .options = "sync=1")
{
    run_crowd(run_random_program);
}

static void use_own_contexts(unsigned number)
{
    for (unsigned i = 0; i < repeats(5); i++) {
        cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        valid_run(own, number * 1000 + i, 10);
        OK(clReleaseContext(own));
    }
}

SCENARIO(contexts_come_and_go, POLLS, .driver = "plain")
{
    run_crowd(use_own_contexts);
}

/* What all threads share. A job is begun by one of them, let go by a second and cleared away in a callback. */
static cl_command_queue queues[2];
static cl_program program;
static cl_mem input;
static _Atomic(cl_event) latest_gate;
static atomic_uint jobs_open;

struct job {
    cl_mem output;
    cl_kernel kernel;
    cl_int result;
};

static void CL_CALLBACK end_job(cl_event event, cl_int status, void *data)
{
    struct job *job = data;
    EXPECT(status == CL_COMPLETE && job->result == 7);
    OK(clReleaseKernel(job->kernel));
    OK(clReleaseMemObject(job->output));
    OK(clReleaseEvent(event));
    free(job);
    jobs_open--;
}

static void pass_on_gate(cl_event gate)
{
    cl_event earlier = atomic_exchange(&latest_gate, gate);
    if (earlier) {
        OK(clSetUserEventStatus(earlier, CL_COMPLETE));
        OK(clReleaseEvent(earlier));
    }
}

static void begin_job(cl_command_queue on)
{
    struct job *job = calloc(1, sizeof *job);
    EXPECT(job);
    jobs_open++;
    job->output = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    job->kernel = clCreateKernel(program, "add", NULL);
    OK(SET_ARGUMENT(job->kernel, 0, input));
    OK(SET_ARGUMENT(job->kernel, 1, job->output));
    cl_event gate = clCreateUserEvent(context, NULL), filled = NULL, launched = NULL, read = NULL;
    OK(clEnqueueFillBuffer(on, job->output, &(cl_int){7}, sizeof(cl_int), 0, BYTES, 1, &gate, &filled));
    OK(clEnqueueNDRangeKernel(on, job->kernel, 1, NULL, &(size_t){COUNT}, NULL, 1, &filled, &launched));
    OK(clEnqueueReadBuffer(on, job->output, CL_FALSE, 0, sizeof(cl_int), &job->result, 1, &launched, &read));
    OK(clFlush(on));
    OK(clReleaseEvent(filled));
    OK(clReleaseEvent(launched));
    OK(clSetEventCallback(read, CL_COMPLETE, end_job, job));
    pass_on_gate(gate);
}

static void begin_jobs(unsigned number)
{
    random_start(number);
    for (unsigned i = 0; i < repeats(200); i++) {
        cl_command_queue on = queues[below(LENGTH(queues))];
        OK(clRetainMemObject(input));
        begin_job(on);
        OK(clReleaseMemObject(input));
        if (one_in(8)) {
            cl_event marker = NULL;
            OK(clEnqueueMarkerWithWaitList(on, 0, NULL, &marker));
            pass_on_gate(NULL);
            OK(clWaitForEvents(1, &marker));
            OK(clReleaseEvent(marker));
        }
    }
    /* All other threads may be waiting behind this one's last job. */
    pass_on_gate(NULL);
}

static void share_everything(void)
{
    queues[0] = queue;
    queues[1] = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    program = make_program("typedef int number;\n"
                           "kernel void add(global const number *in, global number *out)"
                           "{ out[get_global_id(0)] += in[get_global_id(0)]; }",
                           NULL);
    input = make_buffer(0, BYTES);
    run_crowd(begin_jobs);
    while (jobs_open)
        usleep(NAP_US);
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
}

/* On a busy machine the thread that holds a gate may stand still for seconds. */
#define PATIENT .options = "disable=event/stuck"

SCENARIO(shared_queues, PATIENT, .driver = "plain")
{
    share_everything();
}

SCENARIO(shared_queues_without_events, PATIENT, .driver = "nvidia")
{
    share_everything();
}

/* ThreadSanitizer cannot see how a real driver orders its threads. */
#ifndef __SANITIZE_THREAD__
SCENARIO(random_programs_on_real_driver, POLLS)
{
    skip_on("PoCL 7.", "the driver often aborts on these without the layer too");
    skip_on("NVIDIA", "the driver's answers about memory objects fail this without the layer too");
    run_crowd(run_random_program);
}

SCENARIO(shared_queues_on_real_driver, PATIENT)
{
    skip_on("Intel", "the driver often hangs on this without the layer too");
    share_everything();
}
#endif

static bool overlaps;

static void copy_within_buffers(unsigned number)
{
    (void)number;
    for (unsigned i = 0; i < repeats(200); i++) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, (char[BYTES]){0}, NULL);
        BLAME(clEnqueueCopyBuffer(queue, buffer, buffer, 0, overlaps ? 16 : 512, 512, 0, NULL, NULL));
        OK(clReleaseMemObject(buffer));
    }
}

SCENARIO(one_mistake_in_every_thread, .rule = "range/overlap", .driver = "plain")
{
    overlaps = faulty;
    run_crowd(copy_within_buffers);
}
