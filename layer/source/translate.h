/* Has the front end read a program's text while the driver builds it. */
#pragma once

#include "objects/program.h"
#include "source/inquiry.h"

/* One of the input_headers of clCompileProgram. */
struct embedded_header {
    const char *name;
    const struct program *program; /* NULL if it is not known */
};

struct build_input {
    struct program *program;
    uint64_t devices; /* a bit for each of the context's */
    const char *options;
    const struct embedded_header *headers;
    size_t header_count;
};

/* Returns at once, and needs nothing of `input` afterwards but the program. NULL if there is nothing to do. */
struct translating *translate_begin(const struct build_input *input);

/* Waits, and gives the program its translations. `translating` may be NULL. */
void translate_end(struct translating *translating, bool build_failed);

/* Blocks. It fails if the text depends on macros. NULL when memory has run out. */
struct translation *translate_without_driver(const char *text);

/* Takes over the reply, which may be any bytes. `failure` is NULL, or why the reply cannot be relied on. */
void translation_read(struct translation *translation, struct text *reply, const char *failure);

/* The items of the record `unit`, for a further request. */
struct wire translation_unit(const struct translation *translation, bool *failed);
