/* From the access of a command to its part of the command's footprint. */
#pragma once

#include "call/command.h"
#include "validate/footprint/footprint.h"

/* NULL unless the kernel's parameter has memory that the layer knows. */
static inline const struct access *access_of_parameter(const struct command *command, cl_uint parameter)
{
    FOR_EACH_ACCESS (access, command) {
        if (access->parameter && access->parameter->index == parameter)
            return access;
    }
    return NULL;
}

/* NULL unless the access is by a kernel with a footprint. */
static inline struct parameter_footprint *footprint_of_access(const struct command *command,
                                                              const struct access *access)
{
    return command->footprint && access->parameter ? &command->footprint->parameters[access->parameter->index] : NULL;
}

/* Within the root. Of an image, a footprint knows only whether it is touched. */
static inline struct region region_of_access(const struct access *access, const struct region *region)
{
    if (access->memory->image || region->box.width == SIZE_MAX)
        return (struct region){access->box, {.happens = region->certain.happens}};
    return region_moved(*region, access->memory->offset);
}
