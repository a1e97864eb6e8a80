/* What can be told from OpenCL C without parsing it. */
#pragma once

#include <stdbool.h>

/* The opening brace of the first function of that name, or NULL. */
const char *find_function_body(const char *source, const char *name);

/* Whether the function is defined here, and at most looks at that parameter's address, or its image's shape. */
bool ignores_contents(const char *source, const char *options, const char *function, const char *parameter);
