/* Reads JSON inside the layer. The command's jansson will not do here: it keeps no line for a value, and its symbols
 * clash with those of json-c and json-glib, which applications link. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum json_kind {
    JSON_KIND_NULL,
    JSON_KIND_BOOLEAN,
    JSON_KIND_COUNT, /* a whole number that is not negative */
    JSON_KIND_OTHER_NUMBER,
    JSON_KIND_STRING,
    JSON_KIND_ARRAY,
    JSON_KIND_OBJECT,
};

struct json {
    enum json_kind kind;
    unsigned line;
    const char *key; /* of an object's member */
    const char *string;
    uint64_t count; /* also of a boolean */
    const struct json *first, *next;
};

/* Over the elements of an array, which may be NULL. */
#define FOR_EACH_JSON(each, list) \
    for (const struct json *(each) = (list) ? (list)->first : NULL; (each); (each) = (each)->next)

struct json_problem {
    unsigned line;
    const char *cause;
};

/* The result lives in the arena. Without one, `problem` says why. */
const struct json *json_read(const char *text, struct arena *arena, struct json_problem *problem);

/* The last member whose key matches in any letter case. NULL if there is none, or this is no object. */
const struct json *json_member(const struct json *object, const char *key);
