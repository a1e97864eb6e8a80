/* What the body of a kernel does with memory, as the front end describes it. Each access has an offset and a condition,
 * which are terms over the work-item's ids, the arguments and the counters of loops.
 *
 * A description is one block without pointers, so that it passes from the front end to the layer as it is. */
#pragma once

#include "base/interval.h"

#include <stddef.h>

enum {
    MAX_TERMS = 8192,
    MAX_TERM_DEPTH = 96, /* the layer evaluates terms on the application's stack */
    MAX_ACCESSES = 1024,
    MAX_LOOP_DEPTH = 8,
};

/* The index of a term. First come the constants 0 and 1, then the inputs, and operands before their users. */
typedef uint32_t term_id;
enum { TERM_FALSE, TERM_TRUE, FIRST_INPUT };

enum term_kind {
    TERM_CONSTANT,
    TERM_UNKNOWN,    /* a value from memory, or one that is not understood */
    TERM_ARGUMENT,   /* the integer at byte `value` of the argument `index` */
    TERM_IS_NULL,    /* whether the pointer argument `index` is */
    TERM_WORK_ITEM,  /* the work_item_function `value` of the dimension `index` */
    TERM_COUNTER,    /* how many iterations the loop at depth `index` has finished */
    TERM_ITERATIONS, /* the first value of that counter for which the operand is false */
    TERM_OPERATION,  /* the operation `index` */
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_SELECT, /* the first operand chooses the second or the third */
    TERM_KIND_COUNT
};

enum work_item_function {
    ITEM_GLOBAL_ID,
    ITEM_LOCAL_ID,
    ITEM_GROUP_ID,
    ITEM_GLOBAL_SIZE,
    ITEM_LOCAL_SIZE,
    ITEM_ENQUEUED_LOCAL_SIZE,
    ITEM_GROUP_COUNT,
    ITEM_GLOBAL_OFFSET,
    ITEM_DIMENSIONS,
};

/* What changes within a launch. */
enum launch_variable {
    VARIABLE_UNKNOWN, /* stands for all unknown terms */
    VARIABLE_ID,      /* three, for the global id */
    VARIABLE_COUNTER = VARIABLE_ID + 3,
    VARIABLE_COUNT = VARIABLE_COUNTER + MAX_LOOP_DEPTH
};

enum { ALL_DIMENSIONS = 7, ID_VARIABLES = ALL_DIMENSIONS << VARIABLE_ID };

struct term {
    int64_t value;
    term_id operands[3]; /* 0 where it has fewer */
    uint16_t variables;  /* a bit for each that it depends on */
    uint16_t index;
    struct integer_type type;
    uint8_t kind, depth;
    uint8_t padding[4];
};

/* Whether its value comes from the launch's arguments. */
static inline bool term_is_input(const struct term *term)
{
    return term->kind == TERM_ARGUMENT || term->kind == TERM_IS_NULL;
}

enum object_use {
    OBJECT_IS_READ = 1,
    OBJECT_IS_WRITTEN = 2,
    OBJECT_ESCAPES = 4, /* a pointer to it was lost sight of, so that the kernel may do anything with it */
    OBJECT_FORMAT_IS_ASKED = 8,
    /* As what an image is read or written. */
    PIXELS_FLOAT = 16,
    PIXELS_SIGNED = 32,
    PIXELS_UNSIGNED = 64,
    PIXELS_ANY = PIXELS_FLOAT | PIXELS_SIGNED | PIXELS_UNSIGNED,
};

/* A parameter, or an array of a fixed size. */
struct body_object {
    uint32_t name; /* of a string */
    uint32_t size; /* of an array */
    uint32_t element_size;
    uint32_t use; /* enum object_use */
};

struct body_access {
    uint32_t object, size;
    uint32_t file, line_text, text; /* strings; these and the next line are as in a source_location */
    uint32_t line, column, length;
    term_id offset, condition;
    uint8_t is_write;
    uint8_t is_partial;   /* it leaves out some of its bytes, as a swizzle does */
    uint8_t follows_read; /* a write of bytes that the work-item has read before */
    uint8_t is_atomic;
    uint32_t pixels; /* for an image, one of PIXELS_ANY */
};

/* Followed by the terms, the accesses, the objects and the strings. The first objects are the parameters. */
struct kernel_body {
    uint32_t term_count, access_count, object_count, string_size;
    uint32_t parameter_count;
    uint8_t indexed_dimensions; /* a bit for each in which it asks for an id */
    uint8_t known_dimensions;   /* those, and all that it may learn anything else about */
    uint8_t may_have_barrier;
    uint8_t may_count_items; /* by atomics or printf, so that work-items which do the same are not wasted */
};

static inline const struct term *body_terms(const struct kernel_body *body)
{
    return (const struct term *)(const void *)(body + 1);
}

static inline const struct body_access *body_accesses(const struct kernel_body *body)
{
    return (const struct body_access *)(const void *)(body_terms(body) + body->term_count);
}

static inline const struct body_object *body_objects(const struct kernel_body *body)
{
    return (const struct body_object *)(const void *)(body_accesses(body) + body->access_count);
}

static inline const char *body_string(const struct kernel_body *body, uint32_t string)
{
    return (const char *)(body_objects(body) + body->object_count) + string;
}

/* Whether these bytes, which are aligned as malloc() aligns, are a description that is safe to evaluate. */
bool kernel_body_is_valid(const void *bytes, size_t size);

/* "unused", "read", "written", "read and written" or "escapes". */
const char *object_use_name(unsigned use);
