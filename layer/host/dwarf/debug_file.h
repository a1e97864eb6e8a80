/* Finds a binary's debug information, in the binary or in a separate file on this machine. For libdw tasks only. */
#pragma once

#include "host/dwarf/binary.h"

/* NULL if there is none. */
Dwarf *debug_information(struct binary *binary);

/* False if a program without a finding should not have to wait for it. */
bool debug_information_is_affordable(struct binary *binary);

/* `suffix` is "info" for .debug_info. Empty if there is no such section. */
Elf_Data debug_section(struct binary *binary, const char *suffix);
