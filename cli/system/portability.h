/* `focal kernels --target`: what a built file needs that the targets lack. */
#pragma once

#include "objects/signature.h"

#include <jansson.h>

/* Each adds to a list of {"rule", "severity", "target", "message"}, with a "kernel", and a "file" and "line", where
 * they apply. The program's own text has the file "". */
void add_program_shortfalls(json_t *list, struct program *program, const char *options);
void add_kernel_shortfalls(json_t *list, const struct signature *signature);
