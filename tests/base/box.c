/* Boxes against brute force: every small rectangle, as a set of bytes. */
#include "base/box.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { MAX_SAMPLES = 4096 };

static struct sample {
    struct box box;
    uint64_t bytes;
} samples[MAX_SAMPLES];
static size_t sample_count;

static size_t take_digit(size_t *number, size_t base)
{
    size_t digit = *number % base;
    *number /= base;
    return digit;
}

/* The digits of a number choose the parameters, with pitches that are 0, tight or padded. False after the last. */
static bool add_sample(size_t number)
{
    size_t origin[3], region[3];
    for (size_t i = 0; i < 3; i++) {
        origin[i] = take_digit(&number, i ? 2 : 3);
        region[i] = 1 + take_digit(&number, 3);
    }
    size_t row_choice = take_digit(&number, 3), row = region[0] + (row_choice == 2 ? 2 : 0);
    size_t slice_choice = take_digit(&number, 4), slice = region[1] * row + (slice_choice < 2 ? 0 : slice_choice - 1);
    struct sample sample = {box_of_rectangle(origin, region, row_choice ? row : 0, slice_choice ? slice : 0), 0};
    for (size_t i = 0; i < region[0] * region[1] * region[2]; i++) {
        size_t rest = i, x = origin[0] + take_digit(&rest, region[0]), y = origin[1] + take_digit(&rest, region[1]);
        size_t byte = (origin[2] + rest) * slice + y * row + x;
        if (byte >= 64)
            return number == 0;
        sample.bytes |= UINT64_C(1) << byte;
    }
    if (number == 0)
        samples[sample_count++] = sample;
    return number == 0;
}

static void ends_are_exact(void **state)
{
    (void)state;
    assert_true(sample_count > MAX_SAMPLES / 2);
    for (size_t i = 0; i < sample_count; i++)
        assert_int_equal(box_end(&samples[i].box), 64 - __builtin_clzll(samples[i].bytes));
}

static void every_pair(void **state)
{
    (void)state;
    for (const struct sample *a = samples; a < samples + sample_count; a++) {
        for (const struct sample *b = samples; b < samples + sample_count; b++) {
            bool covers = box_covers(&a->box, &b->box), has_all = !(b->bytes & ~a->bytes);
            if (boxes_overlap(&a->box, &b->box) != ((a->bytes & b->bytes) != 0) || (covers && !has_all) ||
                (box_is_range(&a->box) && covers != has_all))
                fail_msg("wrong for bytes %#jx and %#jx", (uintmax_t)a->bytes, (uintmax_t)b->bytes);
        }
    }
}

/* Far more rows than a walk would look at. */
static void columns_are_compared_without_a_walk(void **state)
{
    (void)state;
    const size_t rows = (size_t)1 << 26;
    struct box even_rows = {0, 4, rows, 1, 32, 0}, odd_rows = {16, 4, rows, 1, 32, 0};
    struct box last_row_on = {(rows - 1) * 32, 4, rows, 1, 16, 0};
    assert_false(boxes_overlap(&even_rows, &odd_rows));
    assert_true(boxes_overlap(&even_rows, &last_row_on) && boxes_overlap(&last_row_on, &odd_rows));
}

/* The samples have too few rows for a pattern to repeat. */
static void long_columns(void **state)
{
    (void)state;
    for (size_t number = 0; number < (size_t)12 * 12 * 40 * 3 * 3 * 4; number++) {
        size_t rest = number, a_pitch = 4 + take_digit(&rest, 12), b_pitch = 4 + take_digit(&rest, 12);
        size_t offset = take_digit(&rest, 40), a_width = 1 + take_digit(&rest, 3), b_width = 1 + take_digit(&rest, 3);
        struct box a = {0, a_width, 2 + 6 * rest, 1, a_pitch, 0}, b = {offset, b_width, 18, 1, b_pitch, 0};
        bool shares = false;
        for (size_t byte = offset; byte < box_end(&a) && byte < box_end(&b); byte++)
            shares |= byte % a_pitch < a_width && (byte - offset) % b_pitch < b_width;
        assert_int_equal(boxes_overlap(&a, &b), shares);
    }
}

static void nothing_wraps(void **state)
{
    (void)state;
    for (size_t huge = 0; huge < 8; huge++) {
        size_t values[8] = {2, 2, 2, 2, 2, 2, 16, 256};
        values[huge] = SIZE_MAX - 1;
        struct box box = box_of_rectangle(values, values + 3, values[6], values[7]);
        assert_int_equal(box_end(&box), SIZE_MAX);
    }
}

static void empty_boxes_overlap_nothing(void **state)
{
    (void)state;
    struct box all = box_of_range(0, 64), none = box_of_range(8, 0);
    assert_false(boxes_overlap(&all, &none) || boxes_overlap(&none, &all));
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(ends_are_exact),
                                              cmocka_unit_test(every_pair),
                                              cmocka_unit_test(columns_are_compared_without_a_walk),
                                              cmocka_unit_test(long_columns),
                                              cmocka_unit_test(nothing_wraps),
                                              cmocka_unit_test(empty_boxes_overlap_nothing)};
    for (size_t number = 0; add_sample(number);)
        number++;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
