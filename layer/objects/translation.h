/* What the front end has made of the texts behind a program. */
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "objects/facts.h"

#include <stdatomic.h>

/* One text, as one compiler sees it. It never changes, and linked programs share it with their inputs. */
struct translation {
    atomic_uint references;
    const char *failure; /* why there are no kernels in `facts`, or NULL */
    const char *detail;  /* of the failure, such as the first error, or NULL */
    const char *options; /* of the build */
    const char *text;    /* the program's own, or NULL */
    struct unit_facts facts;
    uint64_t facts_hash;
    struct text reply; /* the front end's. With the arena, it holds all that the rest points at */
    struct arena arena;
};

/* A list never changes once a program has it. */
struct translation_list {
    atomic_uint references;
    size_t count;
    struct translation_use {
        struct translation *translation;
        uint64_t devices; /* a bit for each of the context's */
    } uses[];
};

/* These have one reference, and are NULL when memory has run out. */
struct translation *translation_create(const char *options);
struct translation_list *translation_list_create(size_t capacity);

/* Adds a reference to the translation. */
void translation_list_add(struct translation_list *list, struct translation *translation, uint64_t devices);

/* These take NULL. */
void translation_drop(struct translation *translation);
void translation_list_drop(struct translation_list *list);

struct kernel_source {
    struct translation *translation; /* that defines the kernel; if none does, one that failed, or NULL */
    const struct kernel_facts *facts;
    bool differs; /* between the devices */
};

/* `list` may be NULL. */
struct kernel_source find_kernel_source(const struct translation_list *list, const char *kernel, uint64_t devices);
