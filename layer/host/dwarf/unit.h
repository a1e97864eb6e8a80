/* Compilation units, read one by one and only as far as a search needs. For libdw tasks only. */
#pragma once

#include "host/dwarf/binary.h"
#include "host/dwarf/die_index.h"

#include <dwarf.h>

enum { MAX_NESTING = 48 }; /* of scopes or types; damaged information may have no end */

/* What has been read of a function. Each part is filled in by the first search that needs it. */
struct function_index {
    struct die_index inner_scopes; /* by address */
    struct die_index variables;    /* by name */
    struct slot_table *slot_tables;
};

/* Likewise of a unit. */
struct unit {
    struct unit *next;
    Dwarf_Die die;                            /* its entries, which -gsplit-dwarf puts in another file */
    Dwarf_Die skeleton;                       /* its ranges and lines */
    struct die_index functions;               /* by address */
    struct function_index **function_indexes; /* numbered as `functions` */
    struct die_index variables;               /* those outside functions, by name */
    struct die_index definitions;             /* of all static variables, by address */
    struct die_index declarations;            /* of external variables, by symbol */
};

/* A function, then the blocks and inlined functions in it that hold an address, from the outside in. */
struct scopes {
    struct unit *unit;
    struct function_index *function;
    bool is_folded; /* another function of the unit has the same address */
    size_t count;
    Dwarf_Die dies[MAX_NESTING];
};

/* The unit after `previous`, or the first. */
struct unit *next_unit(struct binary *binary, struct unit *previous);

/* `unit` is NULL and `count` 0 for what is not known. */
void find_scopes(struct binary *binary, uintptr_t address, struct scopes *scopes);

#define FOR_EACH_CHILD(child, parent) \
    for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

static inline bool is_inner_scope(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_lexical_block || dwarf_tag(die) == DW_TAG_inlined_subroutine;
}

/* These follow abstract origins and specifications. */
const char *die_string(Dwarf_Die *die, unsigned attribute);
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word fallback);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

/* The interned, absolute path for DW_AT_decl_file or DW_AT_call_file, or NULL. */
const char *die_file(struct unit *unit, Dwarf_Die *die, unsigned attribute);
const char *absolute_source_path(struct unit *unit, const char *path);
