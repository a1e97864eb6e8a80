/* An executable or a library at the address where it was loaded. Records last as long as the process. */
#pragma once

#include "host/dwarf/binary.h"

#include <stdatomic.h>

enum module_role {
    MODULE_APPLICATION,
    MODULE_LOADER_OR_LAYER, /* the loader, this layer or another */
    MODULE_BINDING,         /* makes calls for a Python script */
};

struct module {
    struct module *next;
    const char *path, *name; /* as the dynamic linker has it, and without the folder */
    uintptr_t start, end, bias;
    struct binary *binary; /* NULL if the file cannot be read */
    enum module_role role;
    bool permanent; /* loaded with the program, so dlclose() cannot remove it */
    struct build_id build_id;
    uintptr_t build_id_address;
    _Atomic(struct static_variable *) statics; /* those that were looked up */
    atomic_bool lacks_debug_information;
    atomic_ullong unloads; /* the process's count of them when this module was last seen */
};

/* Asks the dynamic linker, so not for libdw tasks or the hot path. NULL for the heap, a stack or generated code. */
struct module *module_at(uintptr_t address);

/* The same, but quick when the answer is NULL or was given before. */
struct module *module_holding(uintptr_t address);

bool unloadable_module_is_loaded(struct module *module);

/* False after dlclose(), even if another library has taken the same addresses. */
static inline bool module_is_loaded(struct module *module)
{
    return module->permanent || unloadable_module_is_loaded(module);
}
