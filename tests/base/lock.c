/* Locks exclude each other's threads, survive fork(), and have their order checked. */
#include "base/lock.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { THREADS = 4, ROUNDS = 20000 };

static struct sleeping_lock slow;
static struct lock quick;
static unsigned counter;

static void *count(void *unused)
{
    for (int i = 0; i < ROUNDS; i++) {
        sleeping_lock_acquire(&slow, LOCK_RANK_OUTERMOST);
        counter++;
        sleeping_lock_release(&slow);
    }
    return unused;
}

static void sleeping_lock_excludes(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(counter, THREADS * ROUNDS);
}

static int status_of_child(void (*body)(void))
{
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        alarm(60);
        body();
        _exit(0);
    }
    waitpid(child, &status, 0);
    return status;
}

static void take_in_order(void)
{
    sleeping_lock_acquire(&slow, LOCK_RANK_OUTPUT);
    lock_acquire(&quick);
}

static void take_out_of_order(void)
{
    lock_acquire(&quick);
    sleeping_lock_acquire(&slow, LOCK_RANK_OUTPUT);
}

static void wrong_order_aborts(void **state)
{
    (void)state;
    assert_int_equal(status_of_child(take_in_order), 0);
    assert_int_equal(WTERMSIG(status_of_child(take_out_of_order)), SIGABRT);
}

static void *take_and_end(void *unused)
{
    take_in_order();
    return unused;
}

static void locks_of_other_threads_are_free_after_fork(void **state)
{
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, take_and_end, NULL), 0);
    pthread_join(thread, NULL);
    assert_int_equal(status_of_child(take_in_order), 0);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(sleeping_lock_excludes),
                                              cmocka_unit_test(wrong_order_aborts),
                                              cmocka_unit_test(locks_of_other_threads_are_free_after_fork)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
