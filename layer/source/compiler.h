/* A device's compiler, as some build options set it up, and what is known of its macros. */
#pragma once

#include "base/wire.h"
#include "objects/context.h"
#include "source/cache.h"

struct compiler {
    const struct context *context;
    const struct device *device;
    char options[256];    /* those that change its macros */
    struct cache_key key; /* equal for compilers that treat a source alike */
};

struct compiler compiler_of(const struct context *context, const struct device *device, const char *build_options);

/* Appends the records `macro` of a request. */
void compiler_known_macros(const struct compiler *compiler, struct text *records);

enum probe_outcome { PROBE_FAILED, PROBE_ALL_UNDEFINED, PROBE_SOME_DEFINED };

/* Has the driver answer the reply's records `question`. The answers are remembered, and put into `records`. */
enum probe_outcome compiler_ask(const struct compiler *compiler, struct wire reply, struct text *records);
