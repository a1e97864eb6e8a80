/* Searches of a range index against brute force. */
#include "base/range_index.h"

#include "base/hash.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RANGES = 60, KEYS = 300 };

static void finds_each_range_once(void **state)
{
    (void)state;
    struct range_index index = {0};
    range_index_sort(&index);
    assert_null(range_index_next(&index, 0, NULL));

    uint64_t starts[RANGES], ends[RANGES];
    for (size_t i = 0; i < RANGES; i++) {
        starts[i] = hash_word(i / 2) % 200;
        ends[i] = starts[i] + hash_word(i) % (i % 10 ? 7 : 90);
        assert_true(range_index_add(&index, starts[i], ends[i], i));
    }
    range_index_sort(&index);
    for (uint64_t key = 0; key < KEYS; key++) {
        int found[RANGES] = {0};
        FOR_EACH_RANGE_AT (range, &index, key)
            found[range->number]++;
        for (size_t i = 0; i < RANGES; i++)
            assert_int_equal(found[i], key >= starts[i] && key < ends[i]);
    }
    free(index.ranges);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(finds_each_range_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
