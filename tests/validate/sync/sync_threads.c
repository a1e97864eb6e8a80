/* Threads that share one kernel object. */
#include "order/commands.h"

#include <pthread.h>

static bool is_endless;

static void *set_again_and_again(void *kernel)
{
    for (cl_uint value = 0; is_endless || value < 1000; value++)
        BLAME(SET_ARGUMENT(kernel, 1, value));
    return NULL;
}

/* The faulty variant goes on until the two threads have met. */
SCENARIO(two_setters, .rule = "sync/concurrent-arguments", .driver = "plain", .dangerous = true, .says = {"'fill'"})
{
    pthread_t thread;
    cl_kernel mine = make_fill_kernel(plain_buffer(), 0), theirs = make_fill_kernel(plain_buffer(), 0);
    is_endless = faulty;
    EXPECT(pthread_create(&thread, NULL, set_again_and_again, faulty ? mine : theirs) == 0);
    set_again_and_again(mine);
    pthread_join(thread, NULL);
}

static void on_another_thread(void *(*function)(void *), cl_kernel kernel)
{
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, function, kernel) == 0 && pthread_join(thread, NULL) == 0);
}

static void *launch_with_nine(void *kernel)
{
    SET_ARGUMENT(kernel, 1, (cl_int){9});
    LAUNCH(queue, kernel);
    return NULL;
}

SCENARIO(argument_replaced, .rule = "sync/argument-replaced", .full = true, .says = {"'value'", "replaced it here"})
{
    cl_kernel kernel = make_fill_kernel(plain_buffer(), 3);
    on_another_thread(launch_with_nine, kernel);
    if (!faulty)
        SET_ARGUMENT(kernel, 1, (cl_int){3});
    BLAME(LAUNCH(queue, kernel));
    clFinish(queue);
}

static cl_int workers_value;

static void *be_overtaken(void *kernel)
{
    SET_ARGUMENT(kernel, 1, workers_value);
    on_another_thread(launch_with_nine, kernel);
    BLAME(LAUNCH(queue, kernel));
    return NULL;
}

/* The main thread's value is never used either, which must not hide what happens to the worker's. */
SCENARIO(argument_replaced_among_workers, .rule = "sync/argument-replaced", .full = true)
{
    workers_value = faulty ? 5 : 9;
    on_another_thread(be_overtaken, make_fill_kernel(plain_buffer(), 3));
    clFinish(queue);
}
