/* The state of a twin while it is written, and what every part of the rewriter and every pass may do with it.
 *
 * The twin is the program's text with some expressions replaced by statement expressions, which every compiler of
 * OpenCL C takes. In each function `focal` points to the work-item's context; see runtime.cl. */
#pragma once

#include "rewrite/tree/tree.h"

struct pass;

struct rewriter {
    struct program program;
    const struct twin_wishes *wishes;
    struct function *kernel;
    LIST(struct function *) reached; /* by number: the kernel first */
    const char *refusal;

    LIST(const struct pass *) passes;
    void *pass_state[TWIN_CHECK_COUNT]; /* each pass's own, under its first check */
    uint32_t checks;                    /* that those passes make */
    uint32_t omitted_checks;            /* that are wanted and needed, but impossible in this kernel */
    bool follows_pointers;

    struct function *function; /* that is being written */
    struct text *out;          /* where put() writes */
    struct text locals;        /* declarations for the top of that function */
    unsigned name_count;

    /* These come before runtime.cl, so their types must be the language's own. */
    struct text definitions;     /* lines of #define */
    struct text context_members; /* of struct focal_context, on one line; they start unset */
    struct text bounds_members;  /* of struct focal_bounds, on one line; they start as zero */
    bool searches;               /* for the bounds of some pointer */

    struct text functions; /* that come after the runtime, and may use all of it */

    LIST(struct twin_input) inputs;
    LIST(struct twin_site) sites;
    LIST(struct twin_object) objects;
    LIST(struct twin_call) calls;
    struct text strings;
    twin_string *string_slots;
    uint32_t unchecked_accesses;
    bool beyond_proof; /* these two as in struct twin_header */
    uint32_t divisors;
};

static inline bool is_wanted(const struct rewriter *rewriter, enum twin_check check)
{
    return rewriter->wishes->checks & TWIN_CHECK_BIT(check);
}

/* ---- Writing (emit.c) */

PRINTF_LIKE(2) void put(struct rewriter *rewriter, const char *format, ...);

/* The program's text between two offsets. */
void put_text(struct rewriter *rewriter, unsigned start, unsigned end);

/* The node with all its checks. Each node is emitted once. */
void emit(struct rewriter *rewriter, struct node *node);

/* Writes `TYPE name = NODE;`, and returns the name. The type is the one before any implicit conversion. */
const char *hoist(struct rewriter *rewriter, struct node *node);

/* Around what replaces a statement, to make one statement of it. */
void open_statement(struct rewriter *rewriter, const struct node *statement);
void close_statement(struct rewriter *rewriter, const struct node *statement);

/* The node without checks, for where it is not evaluated. */
const char *text_of_node(const struct rewriter *rewriter, const struct node *node);

/* "focal_value12". */
const char *new_name(struct rewriter *rewriter, const char *stem);

/* Gives up the twin. The first reason is kept; it must be able to follow "because". */
PRINTF_LIKE(2) void refuse(struct rewriter *rewriter, const char *format, ...);

/* ---- The description (description.c) */

struct site {
    enum twin_check check;
    enum twin_action action;
    const struct node *node; /* to underline */
    const char *name, *builtin;
    CXType element;
    bool is_provable; /* the host may rule its problem out; see struct twin_header */
};

/* Returns the arguments for a function of the runtime whose parameters begin with FOCAL_SITE. */
const char *add_site(struct rewriter *rewriter, struct site site);

/* Returns an expression that any function can use. It is a ulong, or a pointer to uint for memory. */
const char *use_input(struct rewriter *rewriter, struct twin_input input);

/* Its index among the objects. */
uint32_t object_of(struct rewriter *rewriter, struct variable *variable);

/* On one line, as a message should show it. */
const char *name_of_node(const struct rewriter *rewriter, const struct node *node);

void add_call(struct rewriter *rewriter, const struct function *caller, const struct node *call);
uint32_t improvement_capacity(const struct rewriter *rewriter);
void write_description(struct text *out, struct rewriter *rewriter, const char *source, uint32_t spilled_count);
