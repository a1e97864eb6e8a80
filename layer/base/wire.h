/* The format in which the layer and the front end talk, and in which results are cached.
 *
 * A message is a row of items. An item is a number, a string, or a named record that holds further items. Each item
 * says what it is, so `focal-frontend FILE.cl` can print any message.
 *
 * The reader takes any bytes. After the first thing that it did not expect, `*failed` is set and every read gives 0, ""
 * or false, so a caller reads straight through and asks once, at the end. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Returns what wire_close() needs. */
size_t wire_open(struct text *out, const char *name);
void wire_close(struct text *out, size_t opened);
void wire_put_number(struct text *out, uint64_t number);
void wire_put_signed(struct text *out, int64_t number);
void wire_put_string(struct text *out, const char *string);
void wire_put_bytes(struct text *out, const void *bytes, size_t size);

/* What is left to read of a message or of a record. */
struct wire {
    const char *at, *end;
    bool *failed;
};

struct wire wire_of(const void *bytes, size_t size, bool *failed);

/* For a value that the caller finds wrong. */
void wire_fail(struct wire *in);

/* Fails if the number is above `most`. */
uint64_t wire_number(struct wire *in, uint64_t most);
/* Fails unless the number is below `count`. */
size_t wire_index(struct wire *in, size_t count);
int64_t wire_signed(struct wire *in);

/* These point into the message, and end with a zero byte. */
const char *wire_string(struct wire *in);
const char *wire_bytes(struct wire *in, size_t *size);

/* Reads on to the end of the next record of that name, passing over other items. Without one it returns false, leaves
 * `in` where it was and makes `record` empty. */
bool wire_next(struct wire *in, const char *name, struct wire *record);

/* The first record of that name, without moving on. Empty if there is none. */
struct wire wire_find(struct wire in, const char *name);

/* How often wire_next() would succeed. */
size_t wire_count(struct wire in, const char *name);

static inline size_t wire_size(struct wire in)
{
    return (size_t)(in.end - in.at);
}

/* Writes what is left of `in` as a record. */
void wire_put_record(struct text *out, const char *name, struct wire in);

enum wire_kind { WIRE_END, WIRE_NUMBER, WIRE_SIGNED, WIRE_STRING, WIRE_RECORD };

struct wire_item {
    enum wire_kind kind;
    uint64_t number;    /* or the length of the string */
    const char *string; /* or the name of the record */
    struct wire record;
};

/* The next item, whatever it is. */
struct wire_item wire_item(struct wire *in);
