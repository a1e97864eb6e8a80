/* An optimised function that ends in an OpenCL call jumps there, and leaves no frame. Debug information lists such
 * jumps, so the missing line can often be found. */
#pragma once

#include "host/stack/point.h"

/* For the innermost point of a site: the jump by which the function that it called went on to OpenCL, or NULL. */
struct point *tail_call_behind(struct point *point);
