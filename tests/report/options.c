/* The syntax and the values of FOCAL_OPTIONS. */
#include "report/config/options.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static struct text messages;

PRINTF_LIKE(1) static void collect(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&messages, format, arguments);
    va_end(arguments);
    text_printf(&messages, "\n");
}

static void parse(const char *text)
{
    text_free(&messages);
    options_free(&options);
    options_init(&options);
    options_parse(&options, text, collect);
}

static void defaults(void **state)
{
    (void)state;
    parse(NULL);
    assert_true(options.level == LEVEL_DEFAULT && options.cache && !options.sync && !options.poison);
    assert_int_equal(options.guard_size, 1024);
    assert_null(options.json_path);
}

static void spellings(void **state)
{
    (void)state;
    static const char *const lists[] = {
        "level=full:sync=1:json_path=a b,c",
        ":level=default:level=full::sync:json_path='a b,c':",
        "LEVEL=Full SYNC=true json_path=a b,c ",
        "level=full,sync=on,json_path=\"a b,c\"",
        " level = full \r\n sync = yes \n json_path = a b,c \n",
    };
    for (size_t i = 0; i < LENGTH(lists); i++) {
        parse(lists[i]);
        assert_string_equal(text_string(&messages), "");
        assert_true(options.level == LEVEL_FULL && options.sync);
        assert_string_equal(options.json_path, "a b,c");
    }
}

static void sizes_and_rules(void **state)
{
    (void)state;
    parse("guard_size=4K:disable=Range/*:cache=0");
    assert_int_equal(options.guard_size, 4096);
    assert_true(options.disable[RULE_RANGE_OVERLAP] && !options.cache);
    parse("disable=nothing, range/overlap");
    assert_true(options.disable[RULE_RANGE_OVERLAP]);
    assert_non_null(strstr(text_string(&messages), "no rule matches 'nothing'"));
}

static void a_fault_gets_one_message_and_spoils_nothing(void **state)
{
    (void)state;
    static const char *const faults[] = {
        "nonsense",      "=1",
        "level",         "level=",
        "sync=2",        "color=red",
        "guard_size=0",  "guard_size=17M",
        "guard_size=-1", "guard_size=18446744073709551617",
        "guard_size=1x", "log_path=stdout",
        "json_path=%z",  "json_path=%q{A",
        "json_path=%",   "json_path='open",
    };
    for (size_t i = 0; i < LENGTH(faults); i++) {
        struct text list = {0};
        text_printf(&list, "poison=1:%s", faults[i]);
        parse(list.bytes);
        text_free(&list);
        assert_true(messages.length && strchr(messages.bytes, '\n') == messages.bytes + messages.length - 1);
        assert_true(options.poison && options.guard_size == 1024 && !options.json_path && !options.log_path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(spellings),
        cmocka_unit_test(sizes_and_rules),
        cmocka_unit_test(a_fault_gets_one_message_and_spoils_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
