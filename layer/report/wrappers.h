/* The option `wrappers`: frames that findings skip, so that they point at the code that calls them. */
#pragma once

#include "report/config/options.h"
#include "report/diagnostic.h"

struct plain_name {
    char text[256];
};

/* "gpu::upload" for "cl_mem gpu::upload<float>(int) const". Empty for NULL. */
struct plain_name plain_function_name(const char *function);

/* Whether a glob names the frame's function, file or module. */
bool is_wrapper(const struct strings *globs, const struct location *frame);

/* How many of the innermost frames are wrappers; 0 if all are. */
size_t count_wrappers(const struct strings *globs, const struct location *frames, size_t depth);

/* The position of a finding's location in its stack, which is after the wrappers. `depth` if it is not there. */
size_t position_in_stack(const struct diagnostic *diagnostic);

/* The finding as it would be without its `count` innermost frames, and with no others skipped. */
struct diagnostic diagnostic_from_frame(const struct diagnostic *diagnostic, size_t count);
