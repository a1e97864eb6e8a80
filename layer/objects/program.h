/* The record of a program. */
#pragma once

#include "objects/context.h"
#include "source/type_probe.h"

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

    /* What went through the compiler, for type probes: empty unless all of it was text. These and the signatures change
     * only in a build, which fails while there are kernels. */
    struct unit *units;
    size_t unit_count;
    struct unit_list *unit_list;            /* owns them; replaced under the lock */
    _Atomic(struct signature *) signatures; /* added to under the lock */
};

/* As clCreateProgramWithSource takes it. */
void program_set_text(struct program *program, cl_uint count, const char **strings, const size_t *lengths);

/* One of the input_headers of clCompileProgram. */
struct embedded_header {
    const char *name;
    struct program *program; /* NULL if it is not known */
};

/* A build or a compilation is about to begin. */
void program_restart(struct program *program, const char *options, const struct embedded_header *headers,
                     size_t header_count, const struct site *site);

/* A copy of the units of `inputs`, for a linked program. NULL if one of them has none. */
struct unit_list *units_of_programs(struct program *const *inputs, size_t input_count);
void unit_list_drop(struct unit_list *list);

/* For a program that no other thread can know yet. Takes the list, which may be NULL. */
void program_adopt_units(struct program *program, struct unit_list *list);

bool program_is_built_for(const struct program *program, const struct device *device);

void program_dispose(struct object *object);
