/* The variable behind an address, from debug information. */
#pragma once

#include "host/stack/stack.h"
#include "host/variables/type.h"

/* Lasts as long as the process. */
struct variable {
    const char *name; /* a mangled symbol for a static without debug information of its own; NULL for a temporary */
    const struct host_type *type;
    struct location declared;
    bool is_referent;         /* stands for what the pointer of that name points at */
    size_t linker_array_size; /* see linker_array_size() */
};

/* A variable at its present address. */
struct host_object {
    const struct variable *variable;
    uintptr_t start;
    size_t size;
    bool certain; /* otherwise it is merely one of those that share the slot */
};

enum { MAX_OBJECTS = 16 };

/* All variables of the stack's frames that can be at `address`; none if there are too many. */
size_t find_locals(const struct stack *stack, uintptr_t address, struct host_object objects[MAX_OBJECTS]);

bool find_static(const struct stack *stack, struct module *module, uintptr_t address, struct host_object *object);

/* What the calling statement takes `address` to point at, or NULL. Known in unoptimised code only. */
const struct host_type *find_pointee(const struct stack *stack, uintptr_t address);

/* The objects around `address` that the calling statement has pointers to, as in &settings->factor. Likewise. */
size_t find_referents(const struct stack *stack, uintptr_t address, struct host_object objects[MAX_OBJECTS]);

/* False if neither find_pointee() nor find_vector() can succeed on this stack. */
bool may_have_pointee(const struct stack *stack);

/* If the call comes from cl::Kernel::setArg<T>, a nameless variable of type T. */
const struct variable *find_bound_argument(const struct stack *stack);

/* The calling module, if the calling function has no debug information. */
const struct module *caller_without_debug_information(const struct stack *stack);
