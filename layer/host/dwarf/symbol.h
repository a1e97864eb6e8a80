/* A binary's symbol tables. For libdw tasks only. */
#pragma once

#include "host/dwarf/binary.h"

struct symbol {
    const char *name;
    uintptr_t address;
    size_t size;
};

bool binary_exports(const struct binary *binary, const char *name);

/* The largest function (STT_FUNC) or variable (STT_OBJECT) that covers `address`. */
bool find_symbol(struct binary *binary, uintptr_t address, int kind, struct symbol *symbol);
