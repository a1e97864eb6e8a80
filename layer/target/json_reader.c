/* A recursive descent over JSON, which counts lines. */
#include "target/json_reader.h"

#include "base/ascii.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, ESCAPE_LENGTH = sizeof "\\u0000" - 1 };
enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATES_END = 0xe000 };

#define DIGITS "0123456789"

struct reader {
    const char *at;
    struct arena *arena;
    struct json_problem *problem; /* has the current line */
};

static void *fail(struct reader *reader, const char *cause)
{
    if (!reader->problem->cause)
        reader->problem->cause = *reader->at ? cause : "it ends too early";
    return NULL;
}

static void *make(struct reader *reader, size_t size)
{
    void *memory = arena_allocate(reader->arena, 1, size);
    return memory ? memory : fail(reader, "there is no memory for it");
}

static void skip_space(struct reader *reader)
{
    for (; *reader->at && strchr(" \t\r\n", *reader->at); reader->at++)
        reader->problem->line += *reader->at == '\n';
}

static bool take(struct reader *reader, const char *word)
{
    skip_space(reader);
    bool is_there = strncmp(reader->at, word, strlen(word)) == 0;
    reader->at += is_there ? strlen(word) : 0;
    return is_there;
}

/* As UTF-8. A zero, or half a surrogate pair, becomes the replacement character. */
static char *write_character(char *out, unsigned long code)
{
    code = !code || (code >= HIGH_SURROGATES && code < SURROGATES_END) ? 0xfffd : code;
    int continuations = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(code >> 6 * continuations | (unsigned char[]){0, 0xc0, 0xe0, 0xf0}[continuations]);
    while (continuations--)
        *out++ = (char)(0x80 | (code >> 6 * continuations & 0x3f));
    return out;
}

/* Of an escape such as \u00e9, or -1 if there is none at `at`. */
static long code_unit(const char *at)
{
    if (strncmp(at, "\\u", 2) != 0 || strspn(at + 2, DIGITS "abcdefABCDEF") < 4)
        return -1;
    return strtol(memcpy((char[5]){0}, at + 2, 4), NULL, 16);
}

static unsigned long read_escaped_character(struct reader *reader)
{
    long first = code_unit(reader->at);
    reader->at += ESCAPE_LENGTH;
    long second = code_unit(reader->at);
    if (first < HIGH_SURROGATES || first >= LOW_SURROGATES || second < LOW_SURROGATES || second >= SURROGATES_END)
        return (unsigned long)first;
    reader->at += ESCAPE_LENGTH;
    return (unsigned long)(0x10000 + ((first - HIGH_SURROGATES) << 10) + second - LOW_SURROGATES);
}

/* After the opening quote. */
static const char *read_string(struct reader *reader)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *end = reader->at;
    while (*end && *end != '"' && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (*end != '"')
        return fail(reader, "a string does not end on its line");
    char *string = make(reader, (size_t)(end - reader->at) + 1);
    for (char *out = string; out && reader->at < end;) {
        if (*reader->at != '\\') {
            *out++ = *reader->at++;
        } else if (strchr(letters, reader->at[1])) {
            *out++ = meanings[strchr(letters, reader->at[1]) - letters];
            reader->at += 2;
        } else if (code_unit(reader->at) >= 0) {
            out = write_character(out, read_escaped_character(reader));
        } else {
            return fail(reader, "a string has a bad escape");
        }
    }
    reader->at = end + 1;
    return string;
}

static struct json *read_number(struct reader *reader, struct json *value)
{
    if (!strspn(reader->at + (*reader->at == '-'), DIGITS))
        return fail(reader, "a value is expected here");
    size_t length = strspn(reader->at, DIGITS "+-.eE");
    size_t whole = strspn(reader->at, DIGITS);
    whole += reader->at[whole] == '.' ? 1 + strspn(reader->at + whole + 1, "0") : 0;
    value->kind = whole == length ? JSON_KIND_COUNT : JSON_KIND_OTHER_NUMBER;
    value->count = strtoull(reader->at, NULL, 10);
    reader->at += length;
    return value;
}

static struct json *read_value(struct reader *reader, unsigned depth);

/* After the opening bracket or brace. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static struct json *read_children(struct reader *reader, struct json *parent, enum json_kind kind, unsigned depth)
{
    bool has_keys = kind == JSON_KIND_OBJECT;
    const char *closer = has_keys ? "}" : "]";
    parent->kind = kind;
    if (depth == MAX_DEPTH)
        return fail(reader, "it is nested too deeply");
    if (take(reader, closer))
        return parent;
    const struct json **link = &parent->first;
    do {
        const char *key = has_keys && take(reader, "\"") ? read_string(reader) : NULL;
        if (has_keys && (!key || !take(reader, ":")))
            return fail(reader, "a name in quotes and a colon are expected here");
        struct json *child = read_value(reader, depth + 1);
        if (!child)
            return NULL;
        child->key = key;
        *link = child;
        link = &child->next;
    } while (take(reader, ","));
    return take(reader, closer) ? parent : fail(reader, has_keys ? "',' or '}' is missing" : "',' or ']' is missing");
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static struct json *read_value(struct reader *reader, unsigned depth)
{
    skip_space(reader);
    struct json *value = make(reader, sizeof *value);
    if (!value)
        return NULL;
    value->line = reader->problem->line;
    if (take(reader, "{"))
        return read_children(reader, value, JSON_KIND_OBJECT, depth);
    if (take(reader, "["))
        return read_children(reader, value, JSON_KIND_ARRAY, depth);
    if (take(reader, "\"")) {
        value->kind = JSON_KIND_STRING;
        value->string = read_string(reader);
        return value->string ? value : NULL;
    }
    value->count = take(reader, "true");
    if (value->count || take(reader, "false")) {
        value->kind = JSON_KIND_BOOLEAN;
        return value;
    }
    return take(reader, "null") ? value : read_number(reader, value);
}

const struct json *json_read(const char *text, struct arena *arena, struct json_problem *problem)
{
    struct reader reader = {text, arena, problem};
    *problem = (struct json_problem){1, NULL};
    const struct json *root = read_value(&reader, 0);
    if (root)
        skip_space(&reader);
    return root && *reader.at ? fail(&reader, "more text follows its end") : root;
}

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *found = NULL;
    FOR_EACH_JSON (member, object) {
        if (member->key && equal_ignoring_case(member->key, key))
            found = member;
    }
    return found;
}
