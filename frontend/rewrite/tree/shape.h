/* What the rewriter needs to know of a type. */
#pragma once

#include "parse/syntax.h"

enum shape {
    SHAPE_NONE, /* void, a function, or no expression at all */
    SHAPE_INTEGER,
    SHAPE_FLOAT,
    SHAPE_VECTOR,
    SHAPE_POINTER,
    SHAPE_ARRAY,
    SHAPE_RECORD,
    SHAPE_IMAGE,
    SHAPE_SAMPLER,
    SHAPE_OPAQUE /* events, pipes, atomics: only built-in functions look inside */
};

enum shape shape_of(CXType type);

/* That of a vector's components, or of the type itself. */
enum shape scalar_shape_of(CXType type);

/* "__global". */
const char *space_keyword(enum address_space space);

/* What a pointer points to, or an array or a vector holds. It keeps its typedef's name where it can. */
CXType element_of(CXType type);

/* Where a pointer points, or an array lies. */
enum address_space target_space_of(CXType type);

/* Of an array or a vector; negative if it is not given. */
long long length_of(CXType type);

/* Whether a value of the type can be held in a variable, and be zero. */
bool is_value(enum shape shape);

bool is_unsigned(CXType type);
