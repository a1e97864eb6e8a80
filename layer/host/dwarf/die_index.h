/* DWARF entries, found by an address or a name. libdw can only go through them in turn, which for each of a thousand
 * calls in a function with a thousand variables would take seconds. For libdw tasks only. */
#pragma once

#include "base/range_index.h"

#include <elfutils/libdw.h>

struct indexed_die {
    Dwarf_Die die;
    const void *parent; /* the `addr` of the scope that it is in */
};

/* Start from {0}. */
struct die_index {
    struct range_index keys; /* numbered as `entries` */
    struct indexed_die *entries;
    size_t count, capacity;
    bool is_finished;
};

void die_index_add(struct die_index *index, uint64_t key, const Dwarf_Die *die, const Dwarf_Die *parent);

/* With every address of its code as a key. */
void die_index_add_code(struct die_index *index, Dwarf_Die *die, const Dwarf_Die *parent);

/* After the last addition, and before the first search. */
void die_index_finish(struct die_index *index);

/* Ignores the case of letters, as Fortran does. Different names may have one key. */
uint64_t key_of_name(const char *name, size_t length);
