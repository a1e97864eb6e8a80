/* What is known about one parameter of a kernel. */
#pragma once

#include "base/number_type.h"

#include <CL/cl.h>
#include <stdbool.h>

enum parameter_kind {
    PARAMETER_UNKNOWN, /* the driver gave no argument information */
    PARAMETER_VALUE,   /* scalar, vector, enum, struct or union */
    PARAMETER_GLOBAL,
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
    PARAMETER_PIPE,
    PARAMETER_QUEUE,
};

/* A type with its typedefs resolved. All zero if nothing is known. */
struct device_type {
    enum parameter_kind kind;      /* VALUE, IMAGE, SAMPLER or QUEUE */
    size_t size;                   /* 0 if not known */
    struct number_type number;     /* NUMBER_UNKNOWN for a struct or a union */
    uint8_t lanes;                 /* 1 for a scalar, 0 for what is not a number */
    const char *name;              /* such as "float4"; NULL for a struct or a union */
    cl_mem_object_type image_type; /* of an image */
};

struct parameter {
    const char *kernel; /* interned */
    cl_uint index;
    const char *name;
    const char *type_name; /* as written, without the star of a pointer */
    enum parameter_kind kind;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    const char *prototype;  /* of the whole kernel */
    const char *resolution; /* what a typedef or a macro stands for, and why; or NULL */
    const char *label;      /* for messages: argument 1 'factor' of kernel 'scale' */
};

/* With a space after it, or empty. */
static inline const char *access_qualifier(const struct parameter *parameter)
{
    switch (parameter->access) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY:
        return "read_only ";
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY:
        return "write_only ";
    case CL_KERNEL_ARG_ACCESS_READ_WRITE:
        return "read_write ";
    default:
        return "";
    }
}
