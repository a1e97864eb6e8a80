/* The walk through a kernel's code, which runs it with terms in place of numbers. It follows calls into their
 * functions, takes both sides of each branch, and notes every access with the condition under which it is reached. */
#pragma once

#include "facts/body/terms.h"
#include "parse/syntax.h"

enum value_kind {
    VALUE_NOTHING, /* not initialised, or a null pointer */
    VALUE_UNKNOWN,
    VALUE_INTEGER,
    VALUE_POINTER,  /* to the object `target`, at the offset `term` */
    VALUE_ADDRESS,  /* of the variable `target`, likewise */
    VALUE_ARGUMENT, /* a struct or a vector, which lies in the argument `target` at that offset */
    VALUE_LANES,    /* a short vector of integers, each of `target` bytes */
};

struct value {
    enum value_kind kind;
    uint32_t target;
    term_id term;
    term_id lanes[4];
};

#define UNKNOWN_VALUE ((struct value){.kind = VALUE_UNKNOWN})

/* What an lvalue stands for. */
struct place {
    struct value pointer;
    CXType type;
    bool is_partial;
};

/* A private variable that is no array. */
struct local_variable {
    CXCursor declaration;
    CXType type;
    bool has_escaped; /* anything may change it */
};

/* One path through the code, or several that have been merged. */
struct state {
    term_id reached;           /* within the innermost loop, counted from the start of its iteration */
    LIST(struct value) values; /* of the variables */
};

enum jump_kind { JUMP_BREAK, JUMP_CONTINUE, JUMP_RETURN, JUMP_GOTO };

/* A path that waits for the walk to come to its target. */
struct jump {
    enum jump_kind kind;
    CXCursor label;
    struct state state;
};

struct walked_object {
    CXCursor declaration;
    size_t size, element_size;
    unsigned use;
};

struct walked_access {
    struct body_access access;
    CXCursor cursor;
};

struct walk {
    const struct unit *unit;
    struct terms terms;
    struct kernel_body body;
    LIST(struct walked_object) objects;
    LIST(struct walked_access) accesses;
    size_t first_access; /* of the innermost loop */

    struct state state;
    LIST(struct local_variable) variables;
    LIST(struct jump) jumps;
    size_t result; /* the variable that holds what the present function returns */

    int64_t steps_left;
    unsigned depth;
    bool has_given_up; /* nothing of the result may be used */
    bool asks_for_dimensions;
};

/* values.c: types, values, and the paths that hold them. */

bool integer_type_of(CXType type, struct integer_type *integer);
bool is_pointer_type(CXType type);
bool has_parts(CXType type);
struct value integer(term_id term);
bool is_pointer(struct value value);

/* For a value that goes where the walk cannot follow it. */
void escape(struct walk *walk, struct value value);

/* The value as one of that type. An integer always has a term. */
struct value convert(struct walk *walk, struct value value, CXType type);
term_id truth_of(struct walk *walk, struct value value);

/* A pointer `count` times `size` bytes further. */
struct value advance(struct walk *walk, struct value pointer, term_id count, int64_t size);

struct value choose(struct walk *walk, term_id test, struct value a, struct value b);

/* A copy of the present path, for where the condition holds. */
struct state fork_state(struct walk *walk, term_id condition);

/* Adds another path to the present one, and frees it. */
void merge_state(struct walk *walk, struct state other);

/* Counts a step into a cursor. Returns false if there is nothing to do; otherwise call leave_cursor() afterwards. */
bool enter_cursor(struct walk *walk);
void leave_cursor(struct walk *walk);

/* places.c: variables and memory. */

void declare(struct walk *walk, CXCursor declaration, CXType type, struct value value);
void forget_variables(struct walk *walk, size_t kept);

/* Whether the variable is one for declare(), and not memory. */
bool is_followed(CXCursor declaration);
struct place place_of_declaration(struct walk *walk, CXCursor declaration);

struct value load(struct walk *walk, struct place place, CXCursor cursor);
void store(struct walk *walk, struct place place, struct value value, CXCursor cursor);

/* An access through a pointer, for which the caller gives the size and the flags. */
void touch(struct walk *walk, struct value pointer, struct body_access access, CXCursor cursor);

/* expressions.c, calls.c and builtins.c */

struct value evaluate(struct walk *walk, CXCursor expression);
struct value evaluate_call(struct walk *walk, CXCursor call);
struct value evaluate_builtin(struct walk *walk, CXCursor call, const char *name, const struct value *arguments,
                              size_t count);

/* Runs a function's body, and returns its result. */
struct value run_function(struct walk *walk, CXCursor function, const struct value *arguments);

/* statements.c and loops.c */

void execute(struct walk *walk, CXCursor statement);
void execute_loop(struct walk *walk, CXCursor loop);

/* Sends the paths on which the condition holds elsewhere. */
void jump_if(struct walk *walk, term_id condition, enum jump_kind kind, CXCursor label);

/* Merges the jumps of this kind from `first` on into the present path. Only gotos have a label. */
void land_jumps(struct walk *walk, size_t first, enum jump_kind kind, CXCursor label);
