/* Tasks on the layer's own stacks: their room, nesting, and many threads at once. */
#include "base/own_stack.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { THREADS = 8, SMALL_STACK = 256 << 10, PROMISED_ROOM = 4 << 20, PAGE = 4096 };

/* Fills nearly all the room that it was promised, and from there runs the next level. */
static void fill_and_nest(void *argument)
{
    int *levels_left = argument;
    volatile char room[PROMISED_ROOM - 16 * PAGE];
    for (size_t i = 0; i < sizeof room; i += PAGE)
        room[i] = (char)*levels_left;
    char level = room[0];
    if (--*levels_left && (!run_on_own_stack(fill_and_nest, levels_left) || room[0] != level))
        *levels_left = -1;
    errno = EIO;
}

static void nested_tasks_all_have_room(void **state)
{
    (void)state;
    int levels_left = 11;
    errno = EDOM;
    assert_true(run_on_own_stack(fill_and_nest, &levels_left));
    assert_int_equal(errno, EDOM);
    assert_int_equal(levels_left, 0);
}

static pthread_barrier_t all_inside;

static void meet_the_others(void *argument)
{
    pthread_barrier_wait(&all_inside);
    fill_and_nest(argument);
}

static void *run_one_task(void *levels_left)
{
    run_on_own_stack(meet_the_others, levels_left);
    return NULL;
}

static void small_threads_run_tasks_at_the_same_time(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    int levels_left[THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_barrier_init(&all_inside, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        levels_left[i] = 1;
        assert_int_equal(pthread_create(&threads[i], &attributes, run_one_task, &levels_left[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(levels_left[i], 0);
    }
    pthread_attr_destroy(&attributes);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(nested_tasks_all_have_room),
                                              cmocka_unit_test(small_threads_run_tasks_at_the_same_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
