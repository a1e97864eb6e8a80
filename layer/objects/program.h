/* The record of a program. */
#pragma once

#include "objects/context.h"
#include "objects/translation.h"

enum program_source { PROGRAM_FROM_TEXT, PROGRAM_FROM_BINARY, PROGRAM_FROM_IL, PROGRAM_BUILT_IN, PROGRAM_LINKED };

struct program {
    struct object object;
    enum program_source source;
    atomic_bool has_added_option;
    atomic_bool withholds_argument_info; /* from the application, which would have none without the added option */
    atomic_bool may_have_uneven_groups;
    _Atomic(const struct site *) built_at;
    atomic_bool build_failed, build_error_was_shown;
    _Atomic uint64_t built_devices; /* of all its builds so far, as bits of context_device_bit() */
    atomic_uint kernel_count;

    char *text;                             /* NULL unless it came from text */
    struct translation_list *translations;  /* replaced under the lock */
    _Atomic(struct signature *) signatures; /* added to under the lock */
};

/* As clCreateProgramWithSource takes it. */
void program_set_text(struct program *program, cl_uint count, const char **strings, const size_t *lengths);

/* A build or a compilation is about to begin. */
void program_restart(struct program *program, const char *options, const struct site *site);

/* As context_device_bit(), but all bits for a part or a whole of one of the context's devices. */
uint64_t program_device_bit(const struct program *program, cl_device_id device);

/* Replaces those for `devices`. Takes over `list`, which may be NULL. */
void program_set_translations(struct program *program, uint64_t devices, struct translation_list *list);

/* These two return a reference, or NULL. */
struct translation_list *program_hold_translations(struct program *program);
struct translation_list *translations_of_programs(struct program *const *inputs, size_t input_count);

/* The result has a reference to its translation. */
struct kernel_source program_find_kernel(struct program *program, const char *kernel, uint64_t devices);

/* For a result without facts. The string lasts. */
const char *program_why_no_facts(const struct program *program, struct kernel_source source);

bool program_is_built_for(const struct program *program, const struct device *device);

void program_dispose(struct object *object);
