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
    assert_true(offset % pattern_size == 0 && size % pattern_size == 0);
    for (size_t i = 0; i < pattern_size; i++)
        assert_int_equal(((const cl_uchar *)pattern)[i], BYTE);
    filled_up_to += size;
    return CL_SUCCESS;
}

static void pieces_cover_the_range(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 16, LARGEST_FILL, LARGEST_FILL + 1, (size_t)3 * LARGEST_FILL + 32};
    driver.clEnqueueFillBuffer = take_piece;
    for (size_t start = 0; start <= 16; start++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            struct fill fill = {NULL, start, start + sizes[i], BYTE};
            filled_up_to = start;
            for (unsigned piece = 0; piece < fill_command_count(fill); piece++)
                assert_int_equal(fill_enqueue(NULL, fill, piece, (struct command_events){0}), CL_SUCCESS);
            assert_int_equal(filled_up_to, fill.end);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pieces_cover_the_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
