/* The file of an executable or a library. It stays mapped, so that it can be read after dlclose() or deletion.
 * Addresses here are the file's own. Everything here is for libdw tasks only: see host/dwarf/libdw_task.h. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct build_id {
    size_t size; /* 0 if there is none */
    unsigned char bytes[32];
};

struct binary {
    struct binary *next;
    const char *path; /* absolute */
    struct stat status;
    struct build_id build_id;
    Elf *elf;
    Dwarf_CFI *unwind_tables;

    bool searched, opened, was_too_slow; /* its debug information, which the rest describes */
    Elf *debug_elf;                      /* `elf` or a separate file */
    Dwarf *dwarf;
    struct unit_index *units;
    struct type_index *types;
    struct symbol_index *symbols;
};

/* NULL if the file cannot be read or is another build. */
struct binary *binary_open(const char *path, const struct build_id *expected);

/* False once the file was overwritten in place, after which the mapping must not be touched. */
bool binary_is_intact(const struct binary *binary);

/* Opens for reading, and reports a shortage of descriptors, since findings are lost by it. */
int open_program_file(const char *path);

/* Maps a file without keeping a descriptor. `status` may be NULL. */
Elf *map_elf(const char *path, struct stat *status);
bool has_build_id(Elf *elf, const struct build_id *expected);
