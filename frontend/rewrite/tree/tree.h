/* A program as the rewriter sees it: functions, variables, and trees whose nodes are ranges of the preprocessed text.
 * A node's children lie within it, in order, and what is not evaluated has no node. */
#pragma once

#include "rewrite/tree/shape.h"

#include <stdint.h>

enum node_kind {
    NODE_OTHER,
    NODE_PARENTHESES,
    NODE_CONVERSION, /* implicit, with its child's range */
    NODE_CAST,
    NODE_VARIABLE,
    NODE_SUBSCRIPT,
    NODE_MEMBER,
    NODE_SWIZZLE,
    NODE_UNARY,
    NODE_INCREMENT, /* or decrement */
    NODE_BINARY,
    NODE_ASSIGNMENT, /* plain or compound */
    NODE_CONDITIONAL,
    NODE_CALL, /* its children are the arguments */
    NODE_LIST, /* of initialisers, or one with a designator */
    NODE_COMPOUND_LITERAL,
    NODE_STRING,
    NODE_DECLARATION, /* of one variable, with the range of its initialiser */
    NODE_DECLARATIONS,
    NODE_BLOCK,
    NODE_FOR,
    NODE_RETURN,
    NODE_ASSEMBLY /* its operands have nodes, but must stay as they are */
};

/* How a pointer gets bounds that no variable has yet; see rewrite/pointers.c. */
enum derivation { DERIVED_NOT, DERIVED_FROM_VARIABLE, DERIVED_BY_NARROWING, DERIVED_BY_CAST, DERIVED_BY_SEARCH };

struct node {
    enum node_kind kind;
    enum shape shape;
    CXCursor cursor;
    CXType type;
    unsigned start, end;
    struct node *parent, *first, *last, *next;

    char symbol[4]; /* of an operator */
    bool is_postfix;
    struct variable *variable; /* that it names or declares */
    const char *name;          /* of the function that it calls */
    struct function *callee;   /* NULL for a built-in */
    uint32_t first_path;       /* of a call */

    const char *bounds, *source_bounds; /* variables of the twin */
    enum derivation derivation;
    const char *temporary; /* that holds its value, inside an operation */
    unsigned next_step;    /* of emit() */
};

#define FOR_EACH_NODE(child, parent) for (struct node * (child) = (parent)->first; child; (child) = (child)->next)

struct variable {
    const char *name; /* as the twin spells it */
    CXCursor cursor;
    CXType type;
    enum shape shape;
    enum address_space space;
    unsigned at;               /* the offset of its name */
    unsigned number;           /* from 0, for tables of one's own */
    int parameter;             /* its index, or -1 */
    struct function *function; /* NULL at program scope */
    struct node *declaration;  /* NULL for a parameter, and at program scope */
    struct variable *next;     /* of the function: parameters first */
    unsigned assignment_count; /* to the variable as a whole, other than by its initialiser */
    bool is_addressed;         /* so it may change in other ways */
    bool is_static;            /* it outlives a call */

    bool is_examined, is_traced;
    bool is_measured;
    bool is_stable;            /* see stable_inputs.h */
    long long sure_length;     /* see checks/bounds_static.c */
    const struct node *passed; /* see passed_value() */
    const char *bounds;        /* of what it points to */
    uint32_t object;           /* one more than its index among the twin's objects */
};

struct function {
    const char *name;
    CXCursor cursor; /* the definition, if there is one */
    bool is_defined, is_kernel, returns_pointer;
    struct node *body; /* NULL until function_body() */
    struct variable *variables, **last_variable;
    unsigned parameter_count;
    struct function *next;

    bool is_reached, is_being_searched;
    bool has_barrier, may_wait; /* see barriers.h */
    LIST(struct node *) calls;  /* of it, by the functions that are reached */
    uint32_t number;            /* greater than its callers' */
    uint64_t path_count;        /* ways from the kernel to it */
};

/* A prototype or a definition at program scope. */
struct function_text {
    struct function *function;
    unsigned start, name, parameters_end; /* the last is at the closing parenthesis */
    unsigned body, end;                   /* equal in a prototype */
};

struct program {
    const struct unit *unit;
    const char *text; /* the unit's, with the same offsets, but no name in it is one that the twin's own code uses */
    struct function *functions;
    LIST(struct function_text) function_texts;
    unsigned variable_count;
    union declared *declared; /* by the offset of the name */
};

struct program read_program(const struct unit *unit);

/* Builds the tree when it is first asked for. */
struct node *function_body(struct program *program, struct function *function);

/* NULL for what is no variable of the program's, and for a built-in function. */
struct variable *variable_of(const struct program *program, CXCursor declaration);
struct function *function_of(struct program *program, CXCursor declaration);

struct variable *add_variable(struct program *program, struct function *function, CXCursor declaration);

/* Past the parenthesis that closes the first one at or after `text`. */
const char *end_of_parentheses(const char *text);

/* ---- Questions about nodes */

bool has_symbol(const struct node *node, enum node_kind kind, const char *symbol);

/* Without parentheses; without conversions too. */
struct node *unwrapped(const struct node *node);
struct node *unconverted(const struct node *node);

/* The nearest node above that is not parentheses. `*operand` becomes its child on the way there. */
struct node *user_of(const struct node *node, const struct node **operand);

/* The node after this one in a walk of `root` from the top down, or NULL. */
struct node *next_node(const struct node *node, const struct node *root);

struct node *nth_child(const struct node *node, unsigned index);
unsigned child_count(const struct node *node);

/* Whether it assigns, or calls anything that might. */
bool has_side_effects(const struct node *node);

/* Whether it names no variable and calls no function. */
bool is_literal(const struct node *node);
