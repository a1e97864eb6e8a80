/* The heap tracker, preloaded, and the lifetimes of blocks and frames. */
#include "host/heap/heap.h"
#include "host/heap/lifetime.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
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

static void usable_size_may_be_used(void **state)
{
    (void)state;
    void *block = malloc(1);
    size_t size = malloc_usable_size(block);
    assert_true(size > 1);
    expect_bounds_then_free(block, size);
}

static void growth_in_small_steps_is_seldom_copied(void **state)
{
    (void)state;
    enum { STEP = 4096, STEPS = 1000 };
    char *block = NULL;
    size_t copied = 0;
    for (size_t size = STEP; size <= (size_t)STEPS * STEP; size += STEP) {
        uintptr_t before = (uintptr_t)block;
        block = realloc(block, size); /* NOLINT(bugprone-suspicious-realloc-usage): a failure ends the test */
        assert_true(heap_find((uintptr_t)block, true, &(struct heap_block){0}));
        copied += before && block_at(before).freed ? size : 0;
    }
    free(block);
    assert_in_range(copied, 1, (size_t)STEPS * STEP);
}

/* For what cannot be undone. */
static void expect_in_child(bool (*test)(void))
{
    int status = -1;
    pid_t child = fork();
    if (child == 0)
        _exit(!test());
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

/* A block of `size` at the address of one of `recorded_size`, which the tracker takes to be still there. */
static char *block_with_stale_record(size_t recorded_size, size_t size)
{
    void *(*untracked_realloc)(void *, size_t) = (void *(*)(void *, size_t))dlsym(RTLD_DEFAULT, "__libc_realloc");
    return memset(untracked_realloc(malloc(recorded_size), size), 'x', size);
}

static bool stale_records_change_no_data(void)
{
    char *grown = realloc(block_with_stale_record(2, 24), 100);
    bool is_intact = grown[23] == 'x' && malloc_usable_size(block_with_stale_record(2, 24)) >= 24;
    free(grown);

    /* Freeing by the recorded size would drop the pages of the neighbour. */
    mallopt(M_MMAP_MAX, 0);
    char *shrunk = block_with_stale_record(64 << 20, 1 << 20), *neighbour = memset(malloc(8 << 20), 'x', 8 << 20);
    free(shrunk);
    return is_intact && neighbour[4 << 20] == 'x' && !heap_records_are_exact() && !block_at((uintptr_t)neighbour).size;
}

static void stale_records(void **state)
{
    (void)state;
    assert_true(heap_records_are_exact());
    expect_in_child(stale_records_change_no_data);
}

enum { HUGE_BLOCK = 256 << 20 };

static void free_huge_blocks(void)
{
    for (int i = 0; i < 4; i++)
        free(malloc(HUGE_BLOCK));
}

static bool can_map_huge_block(void)
{
    void *mapped = mmap(NULL, HUGE_BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mapped != MAP_FAILED && munmap(mapped, HUGE_BLOCK) == 0;
}

static bool mapping_succeeds_under_a_limit(void)
{
    char status[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(status, sizeof status, file) || fclose(file) != 0)
        return false;
    rlim_t size = strtoul(status, NULL, 10) * (rlim_t)getpagesize() + 2 * (rlim_t)HUGE_BLOCK;
    free_huge_blocks();
    if (setrlimit(RLIMIT_AS, &(struct rlimit){size, size}) != 0 || !can_map_huge_block())
        return false;
    free_huge_blocks();
    void *small = malloc(64);
    uintptr_t address = (uintptr_t)small;
    free(small);
    return can_map_huge_block() && block_at(address).freed;
}

static void limited_address_space(void **state)
{
    (void)state;
    expect_in_child(mapping_succeeds_under_a_limit);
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

/* Leaves the frame so far down that no later call overwrites it. */
NOINLINE static struct lifetime use_local_far_below(void)
{
    volatile char padding[1 << 20];
    padding[0] = 0;
    struct lifetime lifetime = use_local();
    lifetime.serial += (uintptr_t)padding[0];
    return lifetime;
}

static void frame_returns(void **state)
{
    (void)state;
    struct lifetime lifetime = use_local();
    assert_int_equal(state_now(&lifetime, NULL), LIFETIME_OUT_OF_SCOPE);
#ifdef __x86_64__
    assert_int_equal(state_from_below(&lifetime), LIFETIME_OUT_OF_SCOPE);
#endif
    lifetime = use_local_far_below();
    assert_int_equal(state_now(&lifetime, NULL), LIFETIME_OUT_OF_SCOPE);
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
        cmocka_unit_test(usable_size_may_be_used),
        cmocka_unit_test(growth_in_small_steps_is_seldom_copied),
        cmocka_unit_test(stale_records),
        cmocka_unit_test(limited_address_space),
        cmocka_unit_test(block_is_freed_at_a_site),
        cmocka_unit_test(frame_returns),
        cmocka_unit_test(threads_and_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
