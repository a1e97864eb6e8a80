/* Maps, unmaps, and what may be done between them. */
#pragma once

#include "call/command.h"
#include "history/mapping.h"

/* Any command, against what is mapped. */
void check_mappings(struct command *command);

/* When the driver has accepted a map, whose one access has been described. Call before command_record(). */
void record_mapping(struct command *command, const void *pointer, struct box host_box);

/* Describes an unmap. If that returns true and the driver then refuses, give `taken` back with mapping_add(). */
bool command_unmaps(struct command *command, struct memory *memory, const void *pointer, struct mapping *taken);

/* Before the last release, or the free. Also sees to the host memory behind the object. */
void check_released_unmapped(struct call *call, struct memory *memory);

/* Makes the command a map, and returns how it uses the memory. */
enum use command_maps(struct command *command, cl_map_flags flags);

/* Against CL_MEM_HOST_*. */
void check_host_may_map(struct call *call, const struct memory *memory, cl_map_flags flags);
