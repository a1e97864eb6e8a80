/* Keeping the application's buffer inside its outer buffer on the device.
 *
 * NVIDIA's driver gives a sub-buffer memory of its own unless the parent is on the device already. That has no zones,
 * doubles the memory, and crashes the driver when it is migrated to the host. */
#pragma once

#include "call/command.h"

/* Before a command goes to the driver. Neither waits. */
void place_accessed_buffers(const struct command *command);

/* The same for a migration, whose objects have been checked. Returns the flags to give the driver. */
cl_mem_migration_flags place_migrated_buffers(const struct command *command, cl_uint count, const cl_mem *objects,
                                              cl_mem_migration_flags flags);
