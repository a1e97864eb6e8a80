/* The functions that a program calls through include/focal.h, and those that only the Python module calls. */
#pragma once

#include "host/variables/described.h"
#include "validate/launch/array_layout.h"

#include <focal.h>

/* For clGetLayerInfo. Python asks the layer itself, since asking the loader would start the drivers too early. */
enum { LAYER_INTERFACE_FOCAL = 0x466f636c };

/* python/focal/_layer.py mirrors this, and refuses one of another size. */
struct layer_interface {
    struct focal_interface public;
    const struct host_type *(*define_type)(const struct type_description *description);
    void (*describe_host_data)(const struct host_type *type, size_t size);
    /* A pool has handed the buffer to a new user. */
    void (*reuse_memory)(const void *memory);
    /* Unless the layer knows better, the buffer holds an array of this type. */
    void (*suggest_contents)(const void *memory, const struct host_type *array);
    /* Until it is reused. */
    void (*allow_any_contents)(const void *memory);
    void (*set_layout)(const void *memory, const struct array_layout *layout);
    void (*check_read_layout)(const void *memory, const struct array_layout *layout);
};

extern const struct layer_interface layer_interface;
