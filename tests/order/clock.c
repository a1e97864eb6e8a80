/* Clocks against plain vectors, through a random series of unions and completions. */
#include "order/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEQUENCES = 70, CLOCKS = 12, STEPS = 4000 };

static struct sequence *sequences[SEQUENCES];
static struct clock *clocks[CLOCKS];
static uint64_t models[CLOCKS][SEQUENCES];

static size_t below(size_t limit)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (size_t)nrand48(seed) % limit;
}

static void take_step(size_t target)
{
    size_t other = below(CLOCKS), chosen = below(SEQUENCES), kind = below(16);
    if (kind < 9) {
        struct stamp stamp = sequence_issue(sequences[chosen]);
        clock_add_stamp(&clocks[target], stamp);
        models[target][chosen] = stamp.tick;
    } else if (kind < 13) {
        clock_add_clock(&clocks[target], clocks[other]);
        for (size_t i = 0; i < SEQUENCES; i++)
            models[target][i] = models[other][i] > models[target][i] ? models[other][i] : models[target][i];
    } else if (kind < 15 || below(20)) {
        stamp_complete(sequence_last(sequences[chosen]), &(struct completion){.is_polled = below(2)});
    } else {
        moment_complete(&(struct moment){.after = clocks[target]}, &(struct completion){0});
        clock_prune(&clocks[target]);
        assert_null(clocks[target]);
    }
}

static void compare_with_model(size_t target)
{
    bool has_pending = false;
    for (size_t i = 0; i < SEQUENCES; i++) {
        struct stamp stamp = {sequences[i], models[target][i]};
        assert_true(stamp_is_synchronised(stamp) || clock_has(clocks[target], stamp));
        assert_false(clock_has(clocks[target], (struct stamp){stamp.sequence, stamp.tick + 1}));
        has_pending |= !stamp_is_complete(stamp);
    }
    assert_int_equal(clock_find(clocks[target], STAMP_NOT_COMPLETE, NULL, NULL).sequence != NULL, has_pending);
}

static void clocks_agree_with_vectors(void **state)
{
    (void)state;
    for (size_t i = 0; i < SEQUENCES; i++)
        sequences[i] = sequence_open(NULL, sequences);
    for (size_t step = 0; step < STEPS; step++) {
        take_step(below(CLOCKS));
        for (size_t i = 0; i < CLOCKS; i++)
            compare_with_model(i);
    }
    for (size_t i = 0; i < CLOCKS; i++)
        clock_drop(clocks[i]);
}

static void any_number_of_user_events_block(void **state)
{
    (void)state;
    struct stamp user_events[300];
    struct moment moment = {0};
    for (size_t i = 0; i < LENGTH(user_events); i++) {
        user_events[i] = sequence_issue(sequence_open(NULL, NULL));
        clock_add_stamp(&moment.after, user_events[i]);
    }
    moment_forget(&moment);
    for (size_t i = 0; i < LENGTH(user_events); i++) {
        assert_true(moment_is_blocked(&moment));
        stamp_forget(user_events[i]);
    }
    assert_false(moment_is_blocked(&moment));
    moment_drop(&moment);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(clocks_agree_with_vectors),
                                              cmocka_unit_test(any_number_of_user_events_block)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
