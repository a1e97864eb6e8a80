/* Whatever a wild kernel leaves in a twin's results, only records that make sense become findings. */
#include "instrument/twin/faults.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SITES = 3, OBJECTS = 2, ALLOCATIONS = 1, RECORDS = 3, WORK_ITEMS = 100, ROUNDS = 100000 };

struct memory {
    struct twin_results results;
    struct twin_tally tallies[SITES];
    struct twin_record records[RECORDS];
};

static const struct memory intact = {
    .results = {.record_count = RECORDS},
    .tallies = {[0] = {~7U, 2}, [2] = {~99U, 1}},
    .records = {{.key = ~9U, .site = 0, .problem = TWIN_OUT_OF_BOUNDS, .object = 1, .values = {48, 40, 4}},
                {.key = ~99U, .site = 2, .problem = TWIN_NULL, .object = TWIN_ALLOCATION},
                {.key = ~7U, .site = 0, .problem = TWIN_OUT_OF_BOUNDS, .object = TWIN_PART, .values = {40, 40, 4}}},
};

static bool select_faults(const struct memory *memory, struct twin_fault faults[SITES])
{
    static const struct twin_header header = {.site_count = SITES, .object_count = OBJECTS};
    uint32_t count = memory->results.record_count;
    struct twin_output output = {&memory->results, memory->records, count < RECORDS ? count : RECORDS, WORK_ITEMS,
                                 ALLOCATIONS};
    memset(faults, 0, SITES * sizeof *faults);
    return twin_faults_select(&(struct twin_description){.header = &header}, &output, faults);
}

static void first_work_item_of_each_site(void **state)
{
    (void)state;
    struct twin_fault faults[SITES];
    assert_true(select_faults(&intact, faults));
    assert_int_equal(twin_record_work_item(&faults[0].record), 7);
    assert_int_equal(faults[0].work_items, 2);
    assert_int_equal(faults[1].work_items, 0);
    assert_int_equal(twin_record_work_item(&faults[2].record), 99);
}

static void one_value_everywhere_is_damage_and_no_finding(void **state)
{
    (void)state;
    for (int byte = 1; byte <= UINT8_MAX; byte++) {
        struct memory memory;
        struct twin_fault faults[SITES];
        memset(&memory, byte, sizeof memory);
        assert_false(select_faults(&memory, faults));
        assert_false(faults[0].work_items || faults[1].work_items || faults[2].work_items);
    }
}

static void lost_record_is_damage(void **state)
{
    (void)state;
    struct memory memory = intact;
    struct twin_fault faults[SITES];
    memory.results.record_count = 1;
    assert_false(select_faults(&memory, faults));
    assert_true(faults[0].work_items);
}

static void expect_usable(const struct twin_fault *fault, uint32_t site)
{
    const struct twin_record *record = &fault->record;
    uint32_t object = record->object & ~TWIN_PART;
    assert_true(record->site == site && record->problem < TWIN_PROBLEM_COUNT);
    assert_true(twin_record_work_item(record) < WORK_ITEMS && fault->work_items <= WORK_ITEMS);
    assert_true(object < OBJECTS || object == TWIN_NO_OBJECT || object == TWIN_ALLOCATION);
    assert_true(record->problem != TWIN_IMAGE_COORDINATES || record->values[2] < 3);
}

static void random_damage_stays_in_range(void **state)
{
    (void)state;
    unsigned seed = 1;
    size_t survivors = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct memory memory = intact;
        for (int hits = rand_r(&seed) % 6; hits >= 0; hits--) {
            uint32_t word = (uint32_t)rand_r(&seed) >> rand_r(&seed) % 31;
            word = rand_r(&seed) % 2 ? word : ~word;
            memcpy((char *)&memory + (size_t)rand_r(&seed) % (sizeof memory / sizeof word) * sizeof word, &word,
                   sizeof word);
        }
        struct twin_fault faults[SITES];
        select_faults(&memory, faults);
        for (uint32_t site = 0; site < SITES; site++) {
            if (faults[site].work_items)
                expect_usable(&faults[site], site);
            survivors += faults[site].work_items != 0;
        }
    }
    assert_true(survivors > ROUNDS);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_work_item_of_each_site), cmocka_unit_test(one_value_everywhere_is_damage_and_no_finding),
        cmocka_unit_test(lost_record_is_damage), cmocka_unit_test(random_damage_stays_in_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
