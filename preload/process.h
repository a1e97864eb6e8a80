/* What the process has done that bears on the tracker. */
#pragma once

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* Whether it has asked for a library with RTLD_DEEPBIND, which calls the C library's free() and not the tracker's. */
bool has_deeply_bound_library(void);
