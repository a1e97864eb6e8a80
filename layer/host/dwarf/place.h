/* Where debug information puts a variable. For libdw tasks only, apart from the types. */
#pragma once

#include "host/dwarf/unit.h"
#include "host/stack/point.h"

#include <dwarf.h>

enum base { BASE_NONE, BASE_CFA, BASE_FP, BASE_SP, BASE_MODULE };

struct place {
    enum base base;
    intptr_t offset;
};

static inline bool is_same_place(struct place a, struct place b)
{
    return a.base == b.base && a.offset == b.offset;
}

/* The function that holds a point, and what its locations are relative to. */
struct function {
    const struct point *point;
    struct binary *binary;
    struct scopes scopes;
    struct location lines[MAX_NESTING]; /* for each scope */
    struct place frame_base, stack_pointer;
    bool optimised;
};

/* False if there is no debug information for the point. */
bool read_function(const struct point *point, struct function *function);

/* Whether other functions may have been given the same code, so that the variables may be those of another. */
bool may_share_code(struct function *function);

/* BASE_NONE unless the expression is a plain address in the frame. */
struct place place_in_frame(const struct function *function, const Dwarf_Op *ops, size_t count);

/* The same, for an expression that loads a word from such an address. */
struct place place_loaded_from(const struct function *function, Dwarf_Die *die, unsigned attribute);

/* BASE_NONE unless the variable has one plain address, in the frame or in the module. `function` may be NULL. */
struct place fixed_place(const struct function *function, Dwarf_Die *variable);

static inline bool is_variable(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_variable || dwarf_tag(die) == DW_TAG_formal_parameter;
}
