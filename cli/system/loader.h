/* OpenCL ICD loaders. Paths are to be freed, and NULL if there is none. */
#pragma once

#include <stdbool.h>

#define LOADER_SONAME "libOpenCL.so.1"
#define LOADER_LINK_NAME "libOpenCL.so"
#define INSTALL_LOADER_HINT "install ocl-icd 2.3.0 or later (ocl-icd-libopencl1 on Debian and Ubuntu)"

/* What dlopen(name) gives a program that has no search path of its own. */
char *loader_by_default(const char *name);

/* What the executable is linked against, directly or through its libraries. */
char *loader_of_program(const char *path);

/* One with layer support in the system's library folders. */
char *loader_of_system(void);

bool loader_supports_layers(const char *path);
