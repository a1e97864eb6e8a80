/* Targets: devices that a run is checked against, although it does not use them. */
#pragma once

#include "driver/limits.h"
#include "report/config/problem_printer.h"

/* The lists are parted by spaces, and NULL if they are not known. All strings are interned. */
struct target {
    const char *name;
    struct limits limits;
    const char *language_versions; /* "1.0 1.1 1.2 3.0" */
    const char *language_features; /* "__opencl_c_int64" */
    const char *image_formats;     /* "CL_RGBA/CL_FLOAT/read/2d"; a profile's are for any use, as "CL_RGBA/CL_FLOAT" */
};

struct targets {
    struct target *items;
    size_t count, capacity;
};

/* Those of the option `target`. Constant once the layer has started. */
extern struct targets targets;

/* Adds a profile of the specification, or each device in a file from `focal devices --json`. */
bool targets_load(struct targets *list, const char *name_or_path, problem_printer *print_problem);

/* False if memory has run out. */
bool targets_add(struct targets *list, const struct target *target);

/* Before OpenCL 3.0 a device does not list its language versions and features, which follow from its versions. */
void target_derive_language(struct target *target, opencl_version newest_language, bool is_embedded);

/* What a device at hand says about itself, but for its image formats. */
struct target target_of_device(cl_device_id device, const char *name, const struct limits *limits);

/* How files name the kinds of access to an image, and the types of image. Each ends with an empty entry. */
extern const struct image_word {
    const char *word;
    cl_ulong value;
} image_access_words[], image_type_words[];
