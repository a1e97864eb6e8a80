/* Call sites on stacks of every shape, without OpenCL. */
#include "host/stack/site.h"
#include "host/stack/point.h"

#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cmocka.h>

#define NOINLINE __attribute__((noinline))

enum { SMALL_STACK = 64 << 10 };

/* The store after each call keeps it from becoming a jump. */
static const struct site *volatile last;
static volatile int calls;
static struct location place;

NOINLINE static void entry_point(void)
{
    last = site_capture(&CALLER());
}

NOINLINE static void helper(void)
{
    entry_point();
    calls++;
}

static struct location frame_of(const struct site *site, size_t index)
{
    struct location frames[8] = {0};
    site_resolve(site, frames, 8);
    return frames[index];
}

static void callers_of_a_helper_differ(void **state)
{
    (void)state;
    for (int round = 0; round < 3; round++) {
        helper();
        assert_int_equal(frame_of(last, 1).line, __LINE__ - 1);
        helper();
        assert_int_equal(frame_of(last, 1).line, __LINE__ - 1);
        assert_string_equal(frame_of(last, 0).function, "helper");
    }
}

__attribute__((always_inline)) static inline void inlined(void)
{
    entry_point();
    calls++;
}

static void inlined_frames_are_resolved(void **state)
{
    (void)state;
    inlined();
    assert_int_equal(frame_of(last, 1).line, __LINE__ - 1);
    assert_string_equal(frame_of(last, 0).function, "inlined");
    assert_non_null(strstr(frame_of(last, 0).file, "/tests/host/stack/site.c"));
}

NOINLINE static void below_alloca(size_t size)
{
    __asm__ volatile("" : : "r"(alloca(size)) : "memory");
    helper();
    calls++;
}

NOINLINE static void two_below_alloca(size_t outer, size_t inner)
{
    __asm__ volatile("" : : "r"(alloca(outer)) : "memory");
    if (outer < inner) {
        below_alloca(inner);
        calls += 2;
    } else {
        calls += 3;
        below_alloca(inner);
    }
    calls++;
}

/* The second stack ends at the same depth, and the first one's return address is still lying in it. */
static void stale_words_do_not_deceive(void **state)
{
    (void)state;
    unsigned lines[2];
    static volatile size_t sizes[] = {1024, 64};
    const struct site *sites[2];
    for (volatile int i = 0; i < 2; i++) {
        two_below_alloca(sizes[1 - i], sizes[i]);
        sites[i] = last;
    }
    for (int i = 0; i < 2; i++)
        lines[i] = frame_of(sites[i], 2).line;
    assert_ptr_not_equal(sites[0], sites[1]);
    assert_true(lines[0] <= lines[1]);
}

static const struct site *seen[64];
static size_t seen_count;

NOINLINE static void branch(int depth)
{
    if (depth) {
        branch(depth - 1);
        calls++;
        branch(depth - 1);
    }
    helper();
    size_t i = 0;
    while (i < seen_count && seen[i] != last)
        i++;
    assert_in_range(i, 0, 63);
    seen[i] = last;
    seen_count += i == seen_count;
}

static void recursion_makes_few_sites(void **state)
{
    (void)state;
    branch(12);
    assert_in_range(seen_count, 2, 16);
}

static void capture_and_resolve(void)
{
    helper();
    place = frame_of(last, 1);
    calls++;
}

static void on_a_small_fiber(void **state)
{
    (void)state;
    static ucontext_t fiber, resume;
    char *memory = mmap(NULL, 3 * (size_t)SMALL_STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory + SMALL_STACK, SMALL_STACK, PROT_READ | PROT_WRITE), 0);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory + SMALL_STACK, .ss_size = SMALL_STACK};
    fiber.uc_link = &resume;
    makecontext(&fiber, capture_and_resolve, 0);
    swapcontext(&resume, &fiber);
    assert_string_equal(place.function, "capture_and_resolve");
}

static void handle_signal(int number)
{
    helper();
    calls += number;
}

static void in_a_signal_handler(void **state)
{
    (void)state;
    static char alternate[4 * SMALL_STACK];
    assert_int_equal(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL), 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle_signal, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    assert_string_equal(frame_of(last, 1).function, "handle_signal");
}

static void *run_thread(void *site)
{
    helper();
    *(const struct site **)site = last;
    return NULL;
}

static void threads_share_sites(void **state)
{
    (void)state;
    const struct site *sites[2];
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, run_thread, &sites[i]), 0);
        pthread_join(thread, NULL);
    }
    assert_ptr_equal(sites[0], sites[1]);
    assert_string_equal(frame_of(sites[0], 1).function, "run_thread");
}

static void below_generated_code(void **state)
{
    (void)state;
#ifdef __x86_64__
    /* push %rbp; mov $1, %ebp; call *%rdi; pop %rbp; ret */
    static const unsigned char code[] = {0x55, 0xbd, 1, 0, 0, 0, 0xff, 0xd7, 0x5d, 0xc3};
    void *page = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    assert_int_equal(mprotect(page, sizeof code, PROT_READ | PROT_EXEC), 0);
    ((void (*)(void (*)(void)))page)(helper);
    assert_int_equal(last->depth, 2);
    assert_string_equal(frame_of(last, 0).function, "helper");
    assert_null(frame_of(last, 1).module);
#else
    skip();
#endif
}

int main(void)
{
    /* The fiber comes first, so that it is the one to read the debug information. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_small_fiber),
        cmocka_unit_test(callers_of_a_helper_differ),
        cmocka_unit_test(inlined_frames_are_resolved),
        cmocka_unit_test(stale_words_do_not_deceive),
        cmocka_unit_test(recursion_makes_few_sites),
        cmocka_unit_test(in_a_signal_handler),
        cmocka_unit_test(threads_share_sites),
        cmocka_unit_test(below_generated_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
