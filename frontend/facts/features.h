/* The extensions and optional features of OpenCL C that a source uses. */
#pragma once

#include "parse/syntax.h"

void write_features(struct text *out, const struct unit *unit);
