/* From points to files, lines and function names. */
#pragma once

#include "host/point.h"
#include "host/unit.h"

/* Fills in the point's `frames`, unless memory runs out. After this call they may be read. */
void symbolize(struct point *point);

/* Whether the file belongs to the compiler, the system or an OpenCL binding. */
bool is_system_header(const char *path);

/* The file and line that the scopes' innermost function is at. For readers only. */
struct location line_at(struct unit *unit, uintptr_t address);
