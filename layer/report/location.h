/* A place in the program's code, on the host or in a kernel. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* NULL or 0 stands for not known. Kernel source that came from a string has a line but no file. */
struct location {
    const char *file;
    unsigned line;
    const char *function;
    const char *module;      /* the executable or library, without its folder */
    uintptr_t offset;        /* within the module */
    unsigned column, length; /* of the range to underline, in bytes; the first column is 1 */
    bool is_in_helper;       /* the function works for its caller, whose line the user needs too; not in logs */
};

/* A location with its text, for code that may be in no file. */
struct code_place {
    struct location location;
    const char *source; /* the start of that line, which may run on into later ones; NULL to read it from the file */
};
