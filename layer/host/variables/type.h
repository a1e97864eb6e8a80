/* Types of host variables, reduced to what the checks need. They never change, and last as long as the process. */
#pragma once

#include "base/number_type.h"
#include "base/text.h"

enum type_kind {
    TYPE_OPAQUE, /* may hold anything: a union, an array of bytes, or a type that is not understood */
    TYPE_NUMBER,
    TYPE_HANDLE,  /* a pointer to an incomplete type, as cl_mem is, or to a function */
    TYPE_POINTER, /* to data; also the descriptor of a Fortran array, which starts with one */
    TYPE_ARRAY,   /* also complex numbers and vectors such as cl_float4 */
    TYPE_STRUCT,
};

struct member {
    const char *name; /* NULL for a base class */
    size_t offset;
    const struct host_type *type;
};

struct host_type {
    enum type_kind kind;
    const char *name;          /* as written */
    size_t size;               /* 0 if not known */
    size_t item_size;          /* what a count of its elements counts, through all dimensions; 0 if it is no array */
    struct number_type number; /* if it consists of one type of number only */
    bool is_unsigned, is_array, is_std_vector;
    const struct host_type *element; /* of an array; of a pointer, if that leads to numbers */
    size_t member_count;
    const struct member *members;
};

extern const struct host_type unknown_type;

/* An element or a member, and an offset into it. */
struct part {
    const struct host_type *type;
    size_t offset;
};

/* Moves to the element or member that holds the offset. False if there is none. */
bool part_descend(struct part *part);
struct part innermost_part(struct part part);

/* The member at the part's offset, or NULL. */
const struct member *member_at(struct part part);

/* Appends the way from a part down to `target`, such as ".rows[2]". */
void describe_path(struct text *text, struct part part, const struct host_type *target);

static inline bool is_same_number(struct number_type a, struct number_type b)
{
    return a.class == b.class && a.size == b.size;
}
