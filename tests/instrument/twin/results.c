/* A twin's results arrive however the program orders, waits for or abandons its launches. */
#include "instrument/twin/kernels.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

SCENARIO(exits_without_a_wait, OUT_OF_BOUNDS, .leaks = true)
{
    BLAME(LAUNCH(queue, make_shift_kernel(faulty)));
    if (!faulty)
        clFinish(queue); /* PoCL may crash if the process exits while it compiles */
    exit(0);
}

SCENARIO(everything_released_without_a_wait, OUT_OF_BOUNDS)
{
    BLAME(LAUNCH(queue, make_shift_kernel(faulty)));
    if (!faulty)
        clFinish(queue);
}

SCENARIO(killed_right_after_the_wait, OUT_OF_BOUNDS)
{
    cl_event done;
    BLAME(clEnqueueNDRangeKernel(queue, make_shift_kernel(faulty), 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, &done));
    clWaitForEvents(1, &done);
    _exit(0);
}

SCENARIO(one_launch_of_many, OUT_OF_BOUNDS, .options = "print_repeats=1")
{
    cl_kernel kernel = make_shift_kernel(0);
    for (cl_int i = 0; i < 300; i++) {
        cl_int by = faulty && i == 100;
        SET_ARGUMENT(kernel, 2, by);
        BLAME(LAUNCH(queue, kernel));
        if (i % 70 == 0)
            clFinish(queue);
    }
    clFinish(queue);
    EXPECT(scenario_findings("kernel/out-of-bounds") == faulty);
}

/* The launches share a buffer for their results, which must not make one wait for the other. */
SCENARIO(unordered_launch_passes_a_blocked_one, OUT_OF_BOUNDS)
{
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL);
    if (!(offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        scenario_skip("the device has no out-of-order queues");
    skip_on("NVIDIA", "the driver lets no command pass a blocked one");
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event start = clCreateUserEvent(context, NULL), done;
    const size_t count = COUNT;
    BLAME(clEnqueueNDRangeKernel(unordered, make_shift_kernel(faulty), 1, NULL, &count, NULL, 1, &start, NULL));
    clEnqueueNDRangeKernel(unordered, make_shift_kernel(0), 1, NULL, &count, NULL, 0, NULL, &done);
    EXPECT(!clWaitForEvents(1, &done));
    clSetUserEventStatus(start, CL_COMPLETE);
    clFinish(unordered);
    EXPECT(scenario_findings("kernel/out-of-bounds") == faulty);
    clReleaseEvent(done);
    clReleaseEvent(start);
}

struct worker {
    pthread_t thread;
    cl_kernel kernel;
    cl_command_queue queue;
};

static void *launch_often(void *argument)
{
    const struct worker *worker = argument;
    for (int i = 0; i < 50; i++)
        EXPECT(!BLAME(LAUNCH(worker->queue, worker->kernel)));
    clFinish(worker->queue);
    return NULL;
}

/* All want the twin at once, and then launch the same kernel. */
SCENARIO(kernel_shared_by_threads, OUT_OF_BOUNDS, .options = "disable=sync")
{
    struct worker workers[4];
    cl_kernel kernel = make_shift_kernel(faulty);
    for (size_t i = 0; i < 4; i++)
        workers[i] = (struct worker){.kernel = kernel, .queue = make_queue(0)};
    for (size_t i = 0; i < 4; i++)
        EXPECT(!pthread_create(&workers[i].thread, NULL, launch_often, &workers[i]));
    for (size_t i = 0; i < 4; i++)
        pthread_join(workers[i].thread, NULL);
    EXPECT(scenario_findings("kernel/out-of-bounds") == faulty);
    expect_twins();
}
