/* Compilation units, read one by one and only as far as a search needs. For libdw tasks only. */
#pragma once

#include "host/dwarf/binary.h"

enum { MAX_NESTING = 48 }; /* of scopes or types; damaged information may have no end */

struct unit {
    struct unit *next;
    Dwarf_Die die;      /* its entries, which -gsplit-dwarf puts in another file */
    Dwarf_Die skeleton; /* its ranges and lines */
    struct function_range *functions;
    size_t function_count, function_capacity;
    bool has_functions;
};

/* A function, then the blocks and inlined functions in it that hold an address, from the outside in. */
struct scopes {
    struct unit *unit;
    size_t count;
    Dwarf_Die dies[MAX_NESTING];
};

/* The unit after `previous`, or the first. */
struct unit *next_unit(struct binary *binary, struct unit *previous);

/* `unit` is NULL and `count` 0 for what is not known. */
void find_scopes(struct binary *binary, uintptr_t address, struct scopes *scopes);

#define FOR_EACH_CHILD(child, parent) \
    for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

/* These follow abstract origins and specifications. */
const char *die_string(Dwarf_Die *die, unsigned attribute);
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word fallback);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

/* The interned, absolute path for DW_AT_decl_file or DW_AT_call_file, or NULL. */
const char *die_file(struct unit *unit, Dwarf_Die *die, unsigned attribute);
const char *absolute_source_path(struct unit *unit, const char *path);
