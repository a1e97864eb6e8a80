/* Escapes any bytes for a terminal or for JSON. */
#include "report/output/escape.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { NOT_UTF8 = 0x110000, SPELLING_SIZE = 12 };

struct character {
    const char *bytes;
    size_t length;
    uint32_t code; /* or NOT_UTF8, for one stray byte */
};

/* mbrtowc() would depend on the application's locale. */
static struct character decode(const char *string)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const struct character stray = {string, 1, NOT_UTF8};
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return (struct character){string, 1, bytes[0]};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return stray;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code >= NOT_UTF8 || is_surrogate ? stray
                                                                       : (struct character){string, length, code};
}

/* Controls, line separators, what reorders text, and the two characters that XML forbids. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static size_t spell_plain(struct character character, char spelling[SPELLING_SIZE])
{
    if (character.code == '\t' || (character.code != NOT_UTF8 && !is_control(character.code))) {
        memcpy(spelling, character.bytes, character.length);
        return character.length;
    }
    if (character.length == 1)
        return (size_t)snprintf(spelling, SPELLING_SIZE, "\\x%02x", (unsigned char)*character.bytes);
    return (size_t)snprintf(spelling, SPELLING_SIZE, "\\u%04x", character.code);
}

static const char *append_plain_character(struct text *text, const char *string)
{
    char spelling[SPELLING_SIZE];
    struct character character = decode(string);
    text_append(text, spelling, spell_plain(character, spelling));
    return string + character.length;
}

void append_plain(struct text *text, const char *string)
{
    while (*string)
        string = append_plain_character(text, string);
}

void append_plain_lines(struct text *text, const char *string, const char *prefix)
{
    const char *end = string + strlen(string);
    while (end > string && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    while (string < end) {
        string += string[0] == '\r' && string[1] == '\n';
        if (*string == '\n') {
            text_printf(text, "\n%s", prefix);
            string++;
        } else {
            string = append_plain_character(text, string);
        }
    }
}

size_t copy_plain(char *buffer, size_t size, const char *string)
{
    size_t length = 0;
    while (*string && length + SPELLING_SIZE < size) {
        struct character character = decode(string);
        length += spell_plain(character, buffer + length);
        string += character.length;
    }
    buffer[length] = '\0';
    return length;
}

void append_json_string(struct text *text, const char *string)
{
    text_append(text, "\"", 1);
    while (*string) {
        struct character character = decode(string);
        if (*string == '"' || *string == '\\')
            text_printf(text, "\\%c", *string);
        else if (*string == '\n')
            text_append(text, "\\n", 2);
        else if (character.code == NOT_UTF8 || is_control(character.code))
            text_printf(text, "\\u%04x", character.code == NOT_UTF8 ? 0xfffdU : character.code);
        else
            text_append(text, string, character.length);
        string += character.length;
    }
    text_append(text, "\"", 1);
}
