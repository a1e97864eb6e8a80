/* From points to files, lines and function names. */
#pragma once

#include "host/dwarf/unit.h"
#include "host/stack/point.h"

/* Fills in the point's `frames`, unless memory runs out. After this call they may be read. */
void symbolize(struct point *point);

/* Whether the file belongs to the compiler, the system or an OpenCL binding. */
bool is_system_header(const char *path);

/* For each of the scopes, the file and line that its function has reached. For libdw tasks only. */
void find_lines(struct scopes *scopes, uintptr_t address, struct location *lines);
