#pragma once

#include <stdint.h>

/* A place in the application. The strings last as long as the process; NULL or 0 stands for not known. */
struct location {
    const char *file;
    unsigned line;
    const char *function;
    const char *module; /* the executable or library, without its folder */
    uintptr_t offset;   /* within the module */
};
