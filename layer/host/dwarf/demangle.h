/* Names of symbols as the source has them. */
#pragma once

/* The interned name as the source has it, for a symbol of C++ or gfortran; any other is returned as it is.
 * May call the dynamic linker, so not for libdw tasks. */
const char *demangle(const char *symbol);
