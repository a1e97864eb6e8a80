/* Feeds mutated input to the parsers of options, suppressions and logs, and checks what must hold for any input.
 *
 *     report_fuzz [ROUNDS [SEED]] */
#include "log/formats.h"
#include "log/reader.h"
#include "message.h"
#include "report/output/json_format.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(1, "round %ld of seed %ld: %s", round_number, seed, #condition))

static long round_number, seed;
static unsigned short random_state[3];

static size_t below(size_t limit)
{
    return (size_t)nrand48(random_state) % limit;
}

static void append_noise(struct text *text)
{
    static const char *const pieces[] = {
        "\"",       "'",        ":",
        "=",        ",",        " ",
        "#",        "\\",       "\n",
        "\r",       "%",        "%q{",
        "*",        "[",        "{",
        "}",        "]",        "](",
        "\x1b[",    "/",        "\xef\xbb\xbf",
        "\xff\xfe", "\xc2\x9b", "\xf0\x9f",
        "0x",       "-1",       "9223372036854775807",
        "null",     "\\u0000",  JSON_LINE_START,
    };
    if (below(3))
        text_printf(text, "%s", pieces[below(LENGTH(pieces))]);
    else
        text_append(text, &(char){(char)below(256)}, 1);
}

/* With a few bytes dropped, repeated and added. */
static struct text mutate(const char *sample)
{
    struct text text = {0};
    size_t length = strlen(sample), rarity = 1 + length / (1 + below(4));
    text_append(&text, "", 0);
    for (size_t i = 0; i < length; i++) {
        if (below(rarity))
            text_append(&text, &sample[i], 1);
        else if (below(3) == 0)
            text_printf(&text, "%.*s", (int)below(24), &sample[below(length)]);
        else if (below(2))
            append_noise(&text);
    }
    return text;
}

static void fuzz_options(void)
{
    struct options parsed;
    options_init(&parsed);
    struct text list =
        mutate("level=full:guard_size=4k json_path='a:%p.%q{HOME}',disable=range,*/over*:suppressions=s");
    options_parse(&parsed, list.bytes, say_nothing);
    CHECK(parsed.guard_size > 0);
    options_free(&parsed);

    struct text quoted = {0};
    options_append(&quoted, "suppressions", list.bytes);
    options_parse(&parsed, quoted.bytes, say_nothing);
    CHECK(!*list.bytes || (parsed.suppressions.count == 1 && strcmp(parsed.suppressions.items[0], list.bytes) == 0));
    options_free(&parsed);
    text_free(&quoted);
    text_free(&list);
}

static bool load(struct suppressions *list, const struct text *content)
{
    int file = memfd_create("suppressions", 0);
    CHECK(write(file, content->bytes, content->length) == (ssize_t)content->length);
    char *path = format_string("/proc/self/fd/%d", file);
    bool is_valid = suppressions_load(list, path, say_nothing);
    free(path);
    close(file);
    return is_valid;
}

static void fuzz_suppressions(const struct diagnostic *diagnostic)
{
    struct suppressions list = {0};
    struct text file = mutate(
        "\xef\xbb\xbf# c\r\nrange function=\"f(int, *)\" file=a/[bc].c\nstack = m* kernel:'k' caller=a caller=b # d\n");
    load(&list, &file);
    suppressions_match(&list, diagnostic);
    suppressions_free(&list);
    text_free(&file);

    suppression_format(&file, diagnostic, "/src");
    CHECK(load(&list, &file) && suppressions_match(&list, diagnostic));
    suppressions_free(&list);
    text_free(&file);
}

static void check_printing(const struct findings *findings,
                           void (*print)(const struct findings *, const struct printing *))
{
    char *output = NULL;
    size_t size = 0;
    FILE *stream = checked(open_memstream(&output, &size));
    print(findings, &(struct printing){stream, {.folder = "/src"}, SEVERITY_ERROR});
    fclose(stream);
    for (size_t i = 0; i < size; i++)
        CHECK((unsigned char)output[i] >= ' ' || output[i] == '\n' || output[i] == '\t');
    json_t *is_utf8 = json_stringn(output, size);
    CHECK(is_utf8);
    json_decref(is_utf8);
    free(output);
}

static void read_log(struct findings *findings, struct text *log)
{
    FILE *stream = checked(fmemopen(log->bytes, log->length, "r"));
    log_read(findings, stream, "log", say_nothing);
    fclose(stream);
}

static void fuzz_log(const struct diagnostic *diagnostic)
{
    struct findings findings = {0};
    struct text log = {0};
    json_format_diagnostic(&log, diagnostic);
    read_log(&findings, &log);
    CHECK(findings.count == 1 && !findings_loss(&findings));

    text_printf(&log, JSON_LINE_START ",\"event\":\"summary\",\"repeats\":[{" JSON_ID_FORMAT ",\"count\":5}]}\n",
                diagnostic->id);
    for (int i = 0; i < 4; i++) {
        struct text damaged = mutate(log.bytes);
        read_log(&findings, &damaged);
        text_free(&damaged);
    }
    check_printing(&findings, print_as_text);
    check_printing(&findings, print_as_junit);
    if (round_number % 16 == 0) /* it lists every rule, which takes long */
        check_printing(&findings, print_as_sarif);
    findings_free(&findings);
    text_free(&log);
}

static void fuzz_finding(void)
{
    struct text file = mutate("/src/a/b.c"), function = mutate("f(int, char *)"), words = mutate("12 bytes at 0x10");
    struct location location = {
        below(4) ? file.bytes : NULL, 7,    function.bytes, words.bytes, 16, (unsigned)below(300),
        (unsigned)below(9),           false};
    struct location stack[] = {location, {.function = below(2) ? file.bytes : NULL, .module = function.bytes}};
    struct diagnostic diagnostic = {
        .rule = rules[below(RULE_COUNT)].id,
        .severity = SEVERITY_ERROR,
        .kernel = function.bytes,
        .message = words.bytes,
        .location = location,
        .notes = (struct note[]){{words.bytes, true, location, file.bytes}, {.message = file.bytes}},
        .note_count = 2,
        .source = below(2) ? function.bytes : NULL,
        .has_argument = below(2),
        .stack = stack,
        .depth = LENGTH(stack),
        .process = {1, words.bytes, (long)below(3) - 1, file.bytes, words.bytes},
    };
    fuzz_suppressions(&diagnostic);
    fuzz_log(&diagnostic);
    text_free(&file);
    text_free(&function);
    text_free(&words);
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    seed = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    memcpy(random_state, &(int32_t){(int32_t)seed}, sizeof(int32_t));
    for (round_number = 0; round_number < rounds; round_number++) {
        fuzz_options();
        fuzz_finding();
    }
    return EXIT_SUCCESS;
}
