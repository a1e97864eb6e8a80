/* The pieces of a fill cover its range, and none is large enough to hang a driver. */
#include "instrument/fill.h"

#include "driver/driver.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { BYTE = 0xfd };

static size_t filled_up_to;

static cl_int CL_API_CALL take_piece(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                     size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                                     cl_event *event)
{
    assert_false(queue || buffer || wait_count || waits || event);
    assert_int_equal(offset, filled_up_to);
    assert_in_range(size, 1, INT32_MAX);
    assert_in_range((offset + size) / pattern_size, 1, INT32_MAX);
    assert_true(offset % pattern_size == 0 && size % pattern_size == 0);
    for (size_t i = 0; i < pattern_size; i++)
        assert_int_equal(((const cl_uchar *)pattern)[i], BYTE);
    filled_up_to += size;
    return CL_SUCCESS;
}

static void expect_filled(size_t start, size_t end, size_t filled_start, size_t filled_end)
{
    struct fill fill = {NULL, start, end, BYTE};
    driver.clEnqueueFillBuffer = take_piece;
    filled_up_to = filled_start;
    for (unsigned piece = 0; piece < fill_command_count(fill); piece++)
        assert_int_equal(fill_enqueue(NULL, fill, piece, (struct command_events){0}), CL_SUCCESS);
    assert_int_equal(filled_up_to, filled_end);
}

static void pieces_cover_the_range(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 16, LARGEST_FILL, LARGEST_FILL + 1, INT32_MAX - 16};
    for (size_t start = 0; start <= 16; start++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            expect_filled(start, start + sizes[i], start, start + sizes[i]);
    }
}

static void far_range_has_whole_patterns(void **state)
{
    (void)state;
    const size_t far = (size_t)3 * LARGEST_FILL;
    expect_filled(far + 1, far + 2, far, far + 16);
    expect_filled(far + 1, far + 1, 0, 0);
    expect_filled(17, LARGEST_FILLED_BUFFER - 1, 16, LARGEST_FILLED_BUFFER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pieces_cover_the_range),
                                       cmocka_unit_test(far_range_has_whole_patterns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
