/* An item is a byte for its kind, then a number in groups of seven bits: the value, or the length of the string that
 * follows with a zero byte. A record is such a string for its name, then its size in four bytes, then its items. */
#include "base/wire.h"

#include <string.h>

static void put_head(struct text *out, enum wire_kind kind, uint64_t number)
{
    char bytes[11] = {(char)kind};
    size_t size = 1;
    for (; number > 0x7f; number >>= 7)
        bytes[size++] = (char)(number | 0x80);
    bytes[size++] = (char)number;
    text_append(out, bytes, size);
}

static void put_text(struct text *out, enum wire_kind kind, const char *bytes, size_t size)
{
    put_head(out, kind, size);
    text_append(out, size ? bytes : "", size);
    text_append(out, "", 1);
}

size_t wire_open(struct text *out, const char *name)
{
    put_text(out, WIRE_RECORD, name, strlen(name));
    text_append(out, (char[sizeof(uint32_t)]){0}, sizeof(uint32_t));
    return out->length;
}

void wire_close(struct text *out, size_t opened)
{
    uint32_t size = (uint32_t)(out->length - opened);
    out->truncated |= size != out->length - opened;
    if (!out->truncated)
        memcpy(out->bytes + opened - sizeof size, &size, sizeof size);
}

void wire_put_number(struct text *out, uint64_t number)
{
    put_head(out, WIRE_NUMBER, number);
}

void wire_put_signed(struct text *out, int64_t number)
{
    put_head(out, WIRE_SIGNED, (uint64_t)number);
}

void wire_put_string(struct text *out, const char *string)
{
    put_text(out, WIRE_STRING, string, strlen(string));
}

void wire_put_bytes(struct text *out, const void *bytes, size_t size)
{
    put_text(out, WIRE_STRING, bytes, size);
}

void wire_put_record(struct text *out, const char *name, struct wire in)
{
    size_t record = wire_open(out, name);
    text_append(out, in.at, wire_size(in));
    wire_close(out, record);
}

struct wire wire_of(const void *bytes, size_t size, bool *failed)
{
    const char *start = size ? bytes : "";
    return (struct wire){start, start + size, failed};
}

void wire_fail(struct wire *in)
{
    *in->failed = true;
}

static const char *take(struct wire *in, uint64_t size)
{
    if (size > wire_size(*in))
        wire_fail(in);
    if (*in->failed)
        return NULL;
    in->at += size;
    return in->at - size;
}

static uint64_t take_number(struct wire *in)
{
    uint64_t number = 0;
    const char *byte;
    for (unsigned shift = 0; shift < 64 && (byte = take(in, 1)); shift += 7) {
        number |= (uint64_t)(*byte & 0x7f) << shift;
        if (!(*byte & 0x80))
            return number;
    }
    wire_fail(in);
    return 0;
}

static struct wire take_record(struct wire *in)
{
    uint32_t size = 0;
    const char *size_bytes = take(in, sizeof size);
    if (size_bytes)
        memcpy(&size, size_bytes, sizeof size);
    const char *items = take(in, size);
    return wire_of(items, items ? size : 0, in->failed);
}

struct wire_item wire_item(struct wire *in)
{
    const struct wire_item none = {.string = "", .record = wire_of(NULL, 0, in->failed)};
    if (*in->failed || in->at == in->end)
        return none;
    struct wire_item item = none;
    item.kind = (unsigned char)*in->at++;
    item.number = take_number(in);
    if (item.kind == WIRE_STRING || item.kind == WIRE_RECORD) {
        item.string = take(in, item.number);
        const char *zero = take(in, 1);
        if (!zero || *zero)
            wire_fail(in);
    } else if (item.kind != WIRE_NUMBER && item.kind != WIRE_SIGNED) {
        wire_fail(in);
    }
    if (item.kind == WIRE_RECORD)
        item.record = take_record(in);
    return *in->failed ? none : item;
}

static struct wire_item expect(struct wire *in, enum wire_kind kind)
{
    struct wire_item item = wire_item(in);
    if (item.kind == kind)
        return item;
    wire_fail(in);
    return wire_item(in);
}

uint64_t wire_number(struct wire *in, uint64_t most)
{
    uint64_t number = expect(in, WIRE_NUMBER).number;
    if (number <= most)
        return number;
    wire_fail(in);
    return 0;
}

size_t wire_index(struct wire *in, size_t count)
{
    if (!count)
        wire_fail(in);
    return wire_number(in, count - 1);
}

int64_t wire_signed(struct wire *in)
{
    return (int64_t)expect(in, WIRE_SIGNED).number;
}

const char *wire_string(struct wire *in)
{
    return expect(in, WIRE_STRING).string;
}

const char *wire_bytes(struct wire *in, size_t *size)
{
    struct wire_item item = expect(in, WIRE_STRING);
    *size = item.number;
    return item.string;
}

bool wire_next(struct wire *in, const char *name, struct wire *record)
{
    struct wire rest = *in;
    struct wire_item item;
    do
        item = wire_item(&rest);
    while (item.kind != WIRE_END && (item.kind != WIRE_RECORD || strcmp(item.string, name) != 0));
    *record = item.record;
    if (item.kind == WIRE_RECORD)
        *in = rest;
    return item.kind == WIRE_RECORD;
}

struct wire wire_find(struct wire in, const char *name)
{
    struct wire record;
    wire_next(&in, name, &record);
    return record;
}

size_t wire_count(struct wire in, const char *name)
{
    size_t count = 0;
    for (struct wire record; wire_next(&in, name, &record);)
        count++;
    return count;
}
