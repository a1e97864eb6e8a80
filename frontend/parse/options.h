/* Of a program's build options, those that change what the source means. Clang rejects many of the others. */
#pragma once

#include "request.h"

typedef LIST(const char *) string_list;

struct build_options {
    string_list definitions; /* -DNAME=VALUE and -UNAME, in order */
    string_list folders;     /* of -I */
    string_list preincluded; /* of -include */
    string_list language;    /* flags for both preprocessing and parsing */
    unsigned version;        /* of OpenCL C; 0 for C++ */
};

struct build_options read_build_options(const struct request *request);

void append_all(string_list *list, const char *const *strings, size_t count);
#define APPEND_STRINGS(list, ...) \
    append_all(&(list), (const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__})))
