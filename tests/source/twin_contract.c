/* A twin's description comes from the front end or the cache. If a damaged one is accepted, all of it can be read. */
#include "source/twin_contract.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { PARAMETERS = 2, INPUTS = 2, SITES = 2, OBJECTS = 1, CALLS = 2, STRING_BYTES = 16, ROUNDS = 100000 };

static const struct blob {
    struct twin_header header;
    struct twin_input inputs[INPUTS];
    struct twin_site sites[SITES];
    struct twin_object objects[OBJECTS];
    struct twin_call calls[CALLS];
    char strings[STRING_BYTES];
} intact = {
    .header = {.source = 1,
               .kernel_name = 8,
               .parameter_count = PARAMETERS,
               .input_count = INPUTS,
               .site_count = SITES,
               .object_count = OBJECTS,
               .call_count = CALLS,
               .string_bytes = STRING_BYTES},
    .inputs = {{.kind = TWIN_INPUT_SIZE, .parameter = 1}, {.kind = TWIN_INPUT_SHADOW}},
    .sites = {{.name = 8}, {.function = 2, .expression = 1}},
    .calls = {{.caller = 0, .callee = 1}, {.caller = 1, .callee = 2}},
    .strings = "\0source\0kernel",
};

static void expect_terminated(const struct twin_description *description, twin_string string)
{
    assert_true(string < description->header->string_bytes);
    assert_true(string + strlen(description->strings + string) < description->header->string_bytes);
}

static void expect_place(const struct twin_description *description, struct twin_place place, twin_string name)
{
    expect_terminated(description, place.file);
    expect_terminated(description, place.line_text);
    expect_terminated(description, name);
}

static void expect_site(const struct twin_description *description, const struct twin_site *site)
{
    assert_true(site->check < TWIN_CHECK_COUNT && site->action <= TWIN_CALLS);
    expect_place(description, site->place, site->name);
    expect_terminated(description, site->expression);
    expect_terminated(description, site->builtin);
    expect_terminated(description, site->element_type);
    uint32_t path = 0, function = site->function, depth = 0;
    for (const struct twin_call *call; (call = twin_entering_call(description, function, &path));) {
        assert_true(++depth <= description->header->call_count);
        expect_place(description, call->place, call->callee_name);
        function = call->caller;
    }
}

static void expect_readable(const struct twin_description *description)
{
    const struct twin_header *header = description->header;
    expect_terminated(description, header->source);
    expect_terminated(description, header->kernel_name);
    for (uint32_t i = 0; i < header->input_count; i++)
        assert_true(!description->inputs[i].parameter || description->inputs[i].parameter < header->parameter_count);
    for (uint32_t i = 0; i < header->site_count; i++)
        expect_site(description, &description->sites[i]);
    for (uint32_t i = 0; i < header->object_count; i++)
        expect_place(description, description->objects[i].place, description->objects[i].name);
}

static void damage_is_refused_or_harmless(void **state)
{
    (void)state;
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct blob blob = intact;
        for (int hits = rand_r(&seed) % 3; hits >= 0; hits--) {
            uint32_t word = (uint32_t)rand_r(&seed) >> rand_r(&seed) % 31;
            memcpy((char *)&blob + (size_t)rand_r(&seed) % (sizeof blob / sizeof word) * sizeof word, &word,
                   sizeof word);
        }
        struct twin_description description;
        if (twin_description_read(&description, &blob, sizeof blob)) {
            expect_readable(&description);
            accepted++;
        }
    }
    assert_in_range(accepted, ROUNDS / 20, ROUNDS - ROUNDS / 20);
}

static void a_shorter_one_is_refused(void **state)
{
    (void)state;
    struct twin_description description;
    for (size_t size = 0; size <= sizeof intact; size++)
        assert_int_equal(twin_description_read(&description, &intact, size), size == sizeof intact);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(damage_is_refused_or_harmless),
                                              cmocka_unit_test(a_shorter_one_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
