/* The arguments that need no check for races or for unwritten values; see struct twin_wishes. */
#pragma once

#include "objects/kernel.h"

/* A bit for each, as the kernel's arguments are now. */
uint64_t find_stable_inputs(const struct kernel *kernel);
