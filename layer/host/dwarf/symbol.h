/* A binary's symbol tables. For libdw tasks only. */
#pragma once

#include "host/dwarf/binary.h"

struct symbol {
    const char *name;
    uintptr_t address;
    size_t size;
    size_t section; /* its number */
};

bool binary_exports(const struct binary *binary, const char *name);

/* The largest function (STT_FUNC) or variable (STT_OBJECT) that covers `address`. */
bool find_symbol(struct binary *binary, uintptr_t address, int kind, struct symbol *symbol);

/* Whether different functions have their code at `address`, because it came out the same. */
bool has_folded_functions(struct binary *binary, uintptr_t address);

/* A program may have the linker gather variables, and then use them as one array. If this may be one of those, the
 * number of bytes from its start to the end of that array; otherwise 0. */
size_t linker_array_size(struct binary *binary, const struct symbol *variable);
