/* Reads members of JSON objects leniently, and writes JSON. */
#include "json.h"

#include "report/output/escape.h"

#include <stdlib.h>
#include <string.h>

const char *member_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

uint64_t member_count(const json_t *object, const char *key)
{
    /* Tools that rewrite JSON may turn 33 into 33.0, or into "33". */
    const json_t *member = json_object_get(object, key);
    const char *digits = json_string_value(member);
    if (digits)
        return digits[strspn(digits, "0123456789")] ? 0 : strtoull(digits, NULL, 10);
    double real = json_real_value(member);
    json_int_t value = real > 0 && real < 0x1p53 ? (json_int_t)real : json_integer_value(member);
    return value > 0 ? (uint64_t)value : 0;
}

json_t *plain_json_string(const char *string)
{
    if (!string)
        return NULL;
    struct text plain = {0};
    append_plain_lines(&plain, string, "");
    json_t *value = json_string(text_string(&plain));
    text_free(&plain);
    return value;
}

void print_json(const json_t *value, FILE *stream)
{
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', stream);
}
