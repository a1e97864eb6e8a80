/* The heap tracker, preloaded, and the lifetimes of blocks and frames. */
#include "host/heap/heap.h"
#include "host/heap/lifetime.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define NOINLINE __attribute__((noinline))

static struct heap_block block_at(uintptr_t address)
{
    struct heap_block block;
    return heap_find(address, false, &block) ? block : (struct heap_block){0};
}

static void expect_bounds_then_free(void *pointer, size_t size)
{
    uintptr_t start = (uintptr_t)pointer;
    assert_int_equal(block_at(start).size, size);
    assert_int_equal(block_at(start + size - 1).start, start);
    assert_int_not_equal(block_at(start + size).start, start);
    assert_int_equal(malloc_usable_size(pointer), size);
    assert_false(block_at(start).freed);
    free(pointer);
    assert_true(block_at(start + size / 2).freed);
}

static void every_function_gives_bounds(void **state)
{
    (void)state;
    for (size_t size = 1; size < 10 << 20; size = size * 3 + 1) {
        void *aligned;
        assert_int_equal(posix_memalign(&aligned, 256, size), 0);
        expect_bounds_then_free(aligned, size);
        expect_bounds_then_free(malloc(size), size);
        expect_bounds_then_free(calloc(size, 2), size * 2);
        expect_bounds_then_free(memalign(64, size), size);
        expect_bounds_then_free(aligned_alloc(16, size * 16), size * 16);
        expect_bounds_then_free(reallocarray(malloc(100), size, 1), size);
    }
}

static void realloc_keeps_contents(void **state)
{
    (void)state;
    char *text = strdup("contents");
    uintptr_t first = (uintptr_t)text;
    text = realloc(text, 4000);
    assert_true(block_at(first).freed);
    volatile size_t impossible = SIZE_MAX / 2;
    if (realloc(text, impossible))
        abort();
    assert_int_equal(errno, ENOMEM);
    assert_string_equal(text, "contents");
    expect_bounds_then_free(text, 4000);
}

NOINLINE static struct lifetime start_using(const void *pointer)
{
    return lifetime_of(&CALLER(), pointer);
}

NOINLINE static enum lifetime_state state_now(const struct lifetime *lifetime, const struct site **freed_at)
{
    return lifetime_state_now(lifetime, &CALLER(), freed_at);
}

static void block_is_freed_at_a_site(void **state)
{
    (void)state;
    char *block = calloc(1, 64);
    struct lifetime lifetime = start_using(block + 10);
    const struct site *freed_at;
    assert_int_equal(state_now(&lifetime, &freed_at), LIFETIME_ALIVE_OR_UNKNOWN);
    free(block);
    unsigned line = __LINE__ - 1;
    assert_int_equal(state_now(&lifetime, &freed_at), LIFETIME_FREED);
    struct location frames[2];
    assert_int_equal(site_resolve(freed_at, frames, 2), 2);
    assert_int_equal(frames[0].line, line);

    for (int i = 0; i < 100000; i++)
        free(malloc(64));
    assert_int_equal(state_now(&lifetime, &freed_at), LIFETIME_FREED);
}

NOINLINE static struct lifetime use_local(void)
{
    char local[64] = "";
    struct lifetime lifetime = start_using(local);
    assert_int_equal(state_now(&lifetime, NULL), LIFETIME_ALIVE_OR_UNKNOWN);
    return lifetime;
}

NOINLINE static enum lifetime_state state_from_below(const struct lifetime *lifetime)
{
    volatile char padding[512] = "";
    return state_now(lifetime, NULL) + (enum lifetime_state)padding[0];
}

static void frame_returns(void **state)
{
    (void)state;
    struct lifetime lifetime = use_local();
    assert_int_equal(state_now(&lifetime, NULL), LIFETIME_OUT_OF_SCOPE);
#ifdef __x86_64__
    assert_int_equal(state_from_below(&lifetime), LIFETIME_OUT_OF_SCOPE);
#endif
    lifetime = start_using(&lifetime);
    assert_int_equal(state_from_below(&lifetime), LIFETIME_ALIVE_OR_UNKNOWN);
}

static atomic_int wrong_blocks;

static void *churn(void *unused)
{
    for (size_t i = 0; i < 100000; i++) {
        size_t size = 1 + i * 37 % 6000;
        void *block = malloc(size);
        struct heap_block found = block_at((uintptr_t)block + size / 2);
        wrong_blocks += found.size != size || found.freed;
        free(block);
    }
    return unused;
}

static void threads_and_fork(void **state)
{
    (void)state;
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn, NULL), 0);
    for (int i = 0; i < 8; i++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            alarm(120);
            churn(NULL);
            _exit(wrong_blocks != 0);
        }
        waitpid(child, &status, 0);
        assert_int_equal(status, 0);
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(wrong_blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_gives_bounds),
        cmocka_unit_test(realloc_keeps_contents),
        cmocka_unit_test(block_is_freed_at_a_site),
        cmocka_unit_test(frame_returns),
        cmocka_unit_test(threads_and_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
