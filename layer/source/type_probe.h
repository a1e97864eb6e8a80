/* Drivers give a parameter's type as it was written. What is behind a typedef, an enum or a struct is found by having
 * the driver compile the program again, with kernels added whose parameter types spell out the answer:
 *
 *     kernel void focal_probe_0(global char (*answer)[sizeof(T)][the number of the built-in type that T is]) {}
 *
 * Nothing is run. */
#pragma once

#include "objects/parameter.h"
#include "source/includes.h"

#include <CL/cl_icd.h>

/* One text that went through the compiler. */
struct unit {
    const char *source, *options;
    size_t header_count;
    const char **header_names, **headers;
    struct includes includes; /* at the build */
};

struct type_question {
    const char *name;
    enum parameter_kind kind; /* of the parameter */
    size_t unit;              /* in which the name is defined */
    struct device_type answer;
};

struct probe {
    const cl_icd_dispatch *api;
    cl_context context;
    cl_device_id device;
    const struct unit *units;
    size_t unit_count;
    bool is_linked;         /* with clCompileProgram and clLinkProgram */
    bool link_needs_option; /* PoCL */
    bool use_cache;
};

/* Fills in the answers. One that cannot be had stays all zero. */
void probe_types(const struct probe *probe, struct type_question *questions, size_t count);
