/* A pass adds one kind of check to a twin. It hears of what the kernel does, writes calls of its own runtime with
 * put(), and knows nothing of the other passes. Any hook may be NULL.
 *
 * To add one, write checks/NAME.c and checks/NAME.cl, and list it in checks/passes.c. */
#pragma once

#include "rewrite/rewriter.h"

/* An index into an array whose length the type gives, or into a vector. */
struct dimension {
    struct node *array, *index; /* `index->temporary` is a long that holds the index */
    long long length;
};

/* One stretch of memory that an operation touches. */
struct access {
    struct node *node; /* the lvalue, or the built-in function's argument */
    enum twin_action action;
    bool is_atomic; /* also for atomic loads and stores */
    enum address_space space;

    /* It is in a variable that is named, as in `tile[y][x]`, or else behind a pointer, as in `cells[i].count`. */
    struct variable *variable;
    struct node *pointer;
    LIST(struct dimension) dimensions;

    /* Expressions without side effects, which are there from `check` on. See also bounds_of_access(). */
    const char *lvalue;    /* NULL for a built-in function */
    const char *start;     /* a typed pointer to the first element; for components, to their vector */
    const char *address;   /* of the first byte, as a ulong */
    const char *size;      /* from there to the end of the last byte, as a ulong; it may be 0 in a copy */
    const char *alignment; /* that the pointer must have */
    const char *stride;    /* in elements, on the side of a copy that has one; else NULL */

    /* Of a swizzle that skips some, as `v.xz` does: a bit for each component from `address` on. Otherwise 0. */
    uint32_t components;
    const char *bounds;
};

enum operation_kind {
    OPERATION_LOAD,    /* of any variable, element or member, private scalars too */
    OPERATION_STORE,   /* but not by an initialiser: see `declared` */
    OPERATION_UPDATE,  /* += and its kin, ++ and -- */
    OPERATION_VECTOR,  /* vload, vstore and their kin */
    OPERATION_ATOMIC,  /* the second access, if any, is the expected value of a compare and exchange */
    OPERATION_OUTPUT,  /* a function that returns a second result through a pointer, such as sincos */
    OPERATION_COPY,    /* asynchronous: the destination, then the source */
    OPERATION_BARRIER, /* of a work-group */
    OPERATION_BUILTIN, /* any other built-in function; what it does with pointers is not known */
};

enum { MOST_ARGUMENTS = 8 };

struct operation {
    enum operation_kind kind;
    struct node *node; /* the lvalue, the assignment or the call, whose `name` is the function's */
    struct access accesses[2];
    unsigned access_count;

    /* Expressions without side effects, which are there from `check` on. */
    const char *arguments[MOST_ARGUMENTS];
    const char *value;     /* what is stored; in `after`, also what was loaded or returned. NULL if there is none */
    const char *old_value; /* of an update, from `before` on */
    const char *allowed;   /* whether it takes place; NULL while nothing has been required */
};

struct pass {
    uint32_t checks;     /* it runs if any of these is wanted */
    const char *runtime; /* the name of its .cl file */
    bool needs_bounds;

    /* Before anything is written, when the trees of `rewriter->reached` are there. False leaves the pass out. */
    bool (*prepare)(struct rewriter *rewriter);

    /* Statements for the start of `rewriter->function`, and for the end of the kernel, where `return` leads too. */
    void (*enter)(struct rewriter *rewriter);
    void (*leave_kernel)(struct rewriter *rewriter);

    /* Statements for after a variable's declaration in a block. */
    void (*declared)(struct rewriter *rewriter, struct variable *variable);

    /* Statements that fill the pass's members of `bounds`, which are those of a variable or, if `is_argument`, of what
     * a parameter of the kernel points to. */
    void (*describe_object)(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds);

    /* Whether the next three are to be called. An operation that no pass hears is left as it is. */
    bool (*hears)(struct rewriter *rewriter, const struct operation *operation);

    /* Statements for when the operands are known. They may forbid the operation with require(). */
    void (*check)(struct rewriter *rewriter, struct operation *operation);

    /* Statements around an operation that is allowed. */
    void (*before)(struct rewriter *rewriter, struct operation *operation);
    void (*after)(struct rewriter *rewriter, struct operation *operation);

    /* Is offered each node, statements too. To take it, write what replaces it, with one call of emit_inner() in it, or
     * with emit() or hoist() for each child, and return true. */
    bool (*replace)(struct rewriter *rewriter, struct node *node);

    /* After all functions are written, for definitions and members that depend on what was found. */
    void (*finish)(struct rewriter *rewriter);
};

/* Lists those that are wanted in `rewriter->passes`. */
void choose_passes(struct rewriter *rewriter);

/* What the node would be without the pass that is replacing it. */
void emit_inner(struct rewriter *rewriter, struct node *node);

/* The operation takes place only if the condition holds. It is not evaluated once an earlier one has failed. A load or
 * a call that does not take place gives zero, and a copy copies nothing. */
PRINTF_LIKE(3) void require(struct rewriter *rewriter, struct operation *operation, const char *format, ...);

/* The name of a struct focal_bounds for the object. It may write statements, so call it between two, first in `check`.
 */
const char *bounds_of_access(struct rewriter *rewriter, struct access *access);

/* A site for the access, named after its pointer or variable. It is provable for a plain access to a buffer. */
struct site site_of_access(const struct rewriter *rewriter, const struct operation *operation,
                           const struct access *access, enum twin_check check);

/* The text of a .cl file under rewrite/, by its name without the folder. */
const char *runtime_file(const char *name);

#define FOR_EACH_PASS(pass, rewriter)                                 \
    for (const struct pass *const *(pass) = (rewriter)->passes.items; \
         (rewriter)->passes.count && (pass) < (rewriter)->passes.items + (rewriter)->passes.count; (pass)++)
