/* The interval tree against a plain list, through a random series of insertions and removals. */
#include "base/interval_tree.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { INTERVALS = 200, SPACE = 300, STEPS = 5000 };

static struct interval intervals[INTERVALS];
static bool is_inserted[INTERVALS];

static size_t below(size_t limit)
{
    static unsigned short seed[3] = {4, 5, 6};
    return (size_t)nrand48(seed) % limit;
}

struct visits {
    size_t count;
    const struct interval *last;
};

static bool count_in_order(struct interval *interval, void *data)
{
    struct visits *visits = data;
    const struct interval *last = visits->last;
    assert_true(is_inserted[interval - intervals]);
    assert_true(!last || last->start < interval->start ||
                (last->start == interval->start && last->serial > interval->serial));
    visits->last = interval;
    visits->count++;
    return false;
}

static void finds_every_overlap_in_order(void **state)
{
    (void)state;
    struct interval_tree tree = {0};
    for (size_t step = 0; step < STEPS; step++) {
        size_t chosen = below(INTERVALS), start = below(SPACE), end = start + 1 + below(30), expected = 0;
        if (is_inserted[chosen]) {
            interval_tree_remove(&tree, &intervals[chosen]);
        } else {
            intervals[chosen].start = below(SPACE);
            intervals[chosen].end = intervals[chosen].start + 1 + below(40);
            interval_tree_insert(&tree, &intervals[chosen]);
        }
        is_inserted[chosen] = !is_inserted[chosen];
        for (size_t i = 0; i < INTERVALS; i++)
            expected += is_inserted[i] && intervals[i].start < end && start < intervals[i].end;
        struct visits visits = {0};
        assert_null(interval_tree_find(&tree, start, end, count_in_order, &visits));
        assert_int_equal(visits.count, expected);
    }
}

static size_t depth(const struct interval *node)
{
    size_t left = node ? depth(node->children[0]) : 0, right = node ? depth(node->children[1]) : 0;
    return node ? 1 + (left > right ? left : right) : 0;
}

static void stays_shallow_when_filled_in_order(void **state)
{
    (void)state;
    static struct interval many[1 << 14];
    struct interval_tree tree = {0};
    for (size_t i = 0; i < sizeof many / sizeof *many; i++) {
        many[i] = (struct interval){.start = i, .end = i + 1};
        interval_tree_insert(&tree, &many[i]);
    }
    assert_in_range(depth(tree.root), 14, 50);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(finds_every_overlap_in_order),
                                              cmocka_unit_test(stays_shallow_when_filled_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
