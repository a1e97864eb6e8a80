/* Finds a binary's debug information, in the binary or in a separate file on this machine. For readers only. */
#pragma once

#include "host/binary.h"

/* NULL if there is none. */
Dwarf *debug_information(struct binary *binary);

/* Of the .debug_info section; 0 if there is none. */
size_t debug_information_size(struct binary *binary);
