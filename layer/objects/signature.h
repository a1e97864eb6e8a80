/* Everything that is known about a kernel function. The kernels that one program makes of it share this. */
#pragma once

#include "objects/footprint_cache.h"
#include "objects/parameter.h"
#include "objects/program.h"

/* What one device allows this kernel. */
struct kernel_limits {
    const struct device *device;
    size_t group, required_group[3];
    cl_ulong local_memory; /* before any arguments */
};

struct signature_entry {
    struct parameter parameter;
    struct device_type type;                           /* for a pointer, what it points at */
    _Atomic(const struct host_type *) matching_record; /* the last host struct that needed no finding */
    atomic_bool has_confirmed_layout;
};

struct signature {
    struct signature *next;
    struct program *program;
    const char *name;                 /* interned */
    const char *prototype;            /* NULL without argument information */
    const struct kernel_facts *facts; /* NULL if the source is not known, or not the same for all devices */
    struct translation *translation;  /* holds them */
    struct footprint_cache footprints;
    struct kernel_limits *limits;
    size_t limits_count;
    cl_uint count;
    struct signature_entry entries[];
};

/* For a kernel that has no arguments set yet. NULL if the driver will not tell, or memory has run out. */
struct signature *signature_learn(struct program *program, cl_kernel kernel);
void signatures_free(struct signature *list);

/* What a kernel without arguments takes. False if the driver will not tell. */
bool query_local_memory(cl_kernel kernel, const struct device *device, cl_ulong *bytes);

/* NULL if the driver did not tell. */
const struct kernel_limits *signature_limits(const struct signature *signature, const struct device *device);

/* NULL if it is not known. */
static inline const struct kernel_body *signature_body(const struct signature *signature)
{
    return signature->facts ? signature->facts->body : NULL;
}

/* The type behind a parameter, or what it points at. */
static inline const struct device_type *signature_type(const struct signature *signature, cl_uint index)
{
    return &signature->entries[index].type;
}
