/* Host types from debug information. */
#pragma once

#include "host/dwarf/binary.h"
#include "host/variables/type.h"

/* The type of a variable, a member or another type. Never NULL. For libdw tasks only. */
const struct host_type *read_type_of(struct binary *binary, Dwarf_Die *owner);
