/* Everything that is known about a kernel function. The kernels that one program makes of it share this. */
#pragma once

#include "objects/parameter.h"
#include "objects/program.h"

/* What one device allows this kernel. */
struct kernel_limits {
    const struct device *device;
    size_t group, required_group[3];
    cl_ulong local_memory; /* before any arguments */
};

enum resolution { TYPE_UNRESOLVED, TYPE_BEING_RESOLVED, TYPE_RESOLVED };

enum interest { INTEREST_UNKNOWN, CONTENTS_IGNORED, CONTENTS_MAY_MATTER };

struct signature_entry {
    struct parameter parameter;
    _Atomic(enum interest) interest;
    _Atomic(enum resolution) resolution;
    struct device_type type; /* for a pointer, what it points at */
};

struct signature {
    struct signature *next;
    struct program *program;
    const char *name;      /* interned */
    const char *prototype; /* NULL without argument information */
    struct kernel_limits *limits;
    size_t limits_count;
    cl_uint count;
    struct signature_entry entries[];
};

/* For a kernel that has no arguments set yet. NULL if the driver will not tell, or memory has run out. */
struct signature *signature_learn(struct program *program, cl_kernel kernel);
void signatures_free(struct signature *list);

/* NULL if the driver did not tell. */
const struct kernel_limits *signature_limits(const struct signature *signature, const struct device *device);

/* Whether the source shows that the kernel does not read the buffer or the image of a parameter. */
bool signature_ignores_contents(struct signature *signature, cl_uint index);

void signature_resolve_types(struct signature *signature);

/* The type behind a parameter. May compile a probe, the first time that one of the program's types is not built in. */
static inline const struct device_type *signature_type(struct signature *signature, cl_uint index)
{
    static const struct device_type unknown;
    struct signature_entry *entry = &signature->entries[index];
    if (UNLIKELY(atomic_load_explicit(&entry->resolution, memory_order_acquire) != TYPE_RESOLVED)) {
        signature_resolve_types(signature);
        if (entry->resolution != TYPE_RESOLVED)
            return &unknown;
    }
    return &entry->type;
}
