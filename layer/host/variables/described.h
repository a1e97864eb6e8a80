/* Host data that a binding describes, since it has no debug information: NumPy's scalars and arrays. */
#pragma once

#include "host/variables/variable.h"

/* A number if it has a class, an array if it has an element, a struct if it has members, and otherwise opaque. */
struct type_description {
    const char *name;
    size_t size; /* 0 for an array of any length */
    const struct host_type *element;
    const struct member *members;
    size_t member_count;
    uint8_t number_class; /* enum number_class */
    bool is_unsigned;
};

/* Copies what it needs. NULL when memory has run out. */
const struct host_type *define_type(const struct type_description *description);

/* The argument or the data of this thread's next calls has `size` bytes, of a type from define_type(). NULL ends it. */
void describe_host_data(const struct host_type *type, size_t size);

struct described_data {
    const struct variable *variable; /* NULL while nothing is described */
    size_t size;
};

extern _Thread_local struct described_data described_data;
