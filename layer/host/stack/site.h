/* Call sites: short interned stacks, cheap to capture and symbolised only for a finding. */
#pragma once

#include "report/location.h"

#include <stddef.h>
#include <stdint.h>

/* Equal stacks are the same pointer, and a site lasts as long as the process. NULL stands for not known. */
struct site;

/* The registers with which the application entered the layer. */
struct caller {
    uintptr_t return_address;
    uintptr_t frame; /* the entry point's own frame pointer */
    uintptr_t stack; /* the application's stack pointer */
};

/* Only valid in the function that the application called, and only until that returns. */
#define CALLER()                                                                                    \
    ((struct caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_frame_address(0), \
                     (uintptr_t)__builtin_dwarf_cfa()})

const struct site *site_capture(const struct caller *caller);

/* The stack, innermost first, starting at the line that the user must look at: the first frame outside the layer, the
 * loader and system headers. Inlined frames are resolved and names demangled. Returns how many frames were stored. */
size_t site_resolve(const struct site *site, struct location *frames, size_t capacity);
