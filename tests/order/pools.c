/* Correct programs with many threads. They run on the test driver, so that ThreadSanitizer sees all of their locks. */
#include "order/commands.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, ROUNDS = 300 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static cl_mem shared;
static cl_kernel kernel;
static cl_event last;

static void run_pool(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    shared = plain_buffer();
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, plain_buffer()) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    clFinish(queue);
}

static void *use_shared_queue(void *own)
{
    cl_int data[COUNT] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        cl_event mapped;
        data[0] = round;
        WRITE(queue, own, CL_FALSE, data, NO_WAIT, NULL);
        COPY(queue, own, shared, NO_WAIT, NULL);
        cl_int *view = clEnqueueMapBuffer(queue, own, CL_FALSE, CL_MAP_READ, 0, BYTES, NO_WAIT, &mapped, NULL);
        clWaitForEvents(1, &mapped);
        clReleaseEvent(mapped);
        EXPECT(view[0] == round);
        UNMAP(own, view);
    }
    return NULL;
}

SCENARIO(one_queue, .driver = "plain")
{
    run_pool(use_shared_queue);
}

static void *use_shared_kernel(void *own)
{
    cl_command_queue mine = make_queue(0);
    for (cl_int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&mutex);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &own);
        SET_ARGUMENT(kernel, 1, round);
        LAUNCH(mine, kernel);
        pthread_mutex_unlock(&mutex);
    }
    clFinish(mine);
    return NULL;
}

SCENARIO(one_kernel_under_a_lock, .driver = "plain")
{
    kernel = make_fill_kernel(plain_buffer(), 0);
    run_pool(use_shared_kernel);
}

static void *pass_the_event_on(void *own)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_command_queue brief = clCreateCommandQueue(context, device, round % 2 ? OUT_OF_ORDER : 0, NULL);
        pthread_mutex_lock(&mutex);
        cl_event before = last;
        COPY(brief, own, shared, AFTER(before), &last);
        pthread_mutex_unlock(&mutex);
        clReleaseEvent(before);
        if (round % 50 == 49)
            clFinish(brief);
        clReleaseCommandQueue(brief);
    }
    return NULL;
}

SCENARIO(chain_of_events, .driver = "plain")
{
    clEnqueueMarkerWithWaitList(queue, NO_WAIT, &last);
    clFlush(queue);
    run_pool(pass_the_event_on);
    clReleaseEvent(last);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

static void *order_by_callbacks(void *own)
{
    static cl_int common[COUNT];
    cl_command_queue mine = make_queue(OUT_OF_ORDER);
    for (int round = 0; round < ROUNDS; round++) {
        cl_event gate = make_gate(), written;
        cl_mem alias = buffer_on(common);
        COPY(queue, alias, own, NO_WAIT, &written);
        FILL(mine, own, AFTER(gate), NULL);
        clSetEventCallback(written, CL_COMPLETE, open_gate, gate);
        clFlush(queue);
        clFinish(mine);
        clReleaseMemObject(alias);
        clReleaseEvent(written);
        clReleaseEvent(gate);
    }
    return NULL;
}

SCENARIO(gates_and_callbacks, .driver = "plain")
{
    run_pool(order_by_callbacks);
}
