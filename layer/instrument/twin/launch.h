/* One launch of a twin, from its arguments to its findings. It outlives the kernel and the memory objects. */
#pragma once

#include "instrument/check.h"
#include "instrument/twin/races/cells.h"
#include "instrument/twin/twin_kernel.h"
#include "validate/launch/launch.h"

/* What an argument or an entry of the table pointed into. */
struct reached_memory {
    const char *noun;        /* NULL unless it is a memory object or an allocation that the layer knows */
    const struct site *site; /* where that was created, or else where the argument was set */
    uint64_t size, before;   /* as TWIN_INPUT_SIZE and TWIN_INPUT_BEFORE */
    uint64_t first_cell;     /* as TWIN_INPUT_RACE_FIRST_CELL */
    uint64_t address;        /* of an allocation */
    uint64_t local_shadow;   /* as TWIN_INPUT_LOCAL_SHADOW */
    cl_mem shadow;           /* as TWIN_INPUT_SHADOW */
};

struct twin_launch {
    struct check check;
    struct twin *twin; /* held */
    struct origin origin;
    uint64_t race_launch; /* as TWIN_INPUT_RACE_LAUNCH */
    struct race_cells_use races;
    struct launch_shadows *shadows; /* NULL if it has none */
    cl_uint dimensions;
    size_t offset[3], global[3], local[3]; /* `local` is 0 where the driver chose */

    /* One for each parameter, and then one for each allocation in the table. */
    size_t allocation_count;
    struct reached_memory memory[];
};

/* For a valid launch. NULL if the twin does not fit it, which the summary then says. The caller puts back its `races`
 * and `shadows`. */
struct twin_launch *twin_launch_plan(struct twin *twin, struct command *command, const struct launch *launch);

/* Once it is in a batch: sets all arguments of `kernel`. */
cl_int twin_launch_set_arguments(const struct twin_launch *launch, struct twin_kernel *kernel, struct kernel *original);

/* Whether a twin can be given what the application has set. If not, the launch will fail, or the summary says why. */
bool twin_can_copy_arguments(struct twin *twin, const struct kernel *original);

/* Whether it finds every write that guard zones would. */
bool twin_replaces_guards(const struct twin *twin);
