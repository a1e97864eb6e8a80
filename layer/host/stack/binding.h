/* Calls that a binding such as opencl.hpp makes for the program. */
#pragma once

#include "host/stack/site.h"

#include <stdbool.h>

/* False only if the debug information places the call itself in the program's own source. Symbolises the site. */
bool site_may_be_in_binding(const struct site *site);
