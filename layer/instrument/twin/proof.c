/* Rules out each problem that the sites of a twin may have, where none of them is `beyond_proof`. */
#include "instrument/twin/proof.h"

#include "instrument/twin/races/plan.h"
#include "instrument/twin/unwritten/shadow.h"
#include "validate/footprint/access.h"

static bool has_zero_divisor(const struct twin *twin, struct kernel *kernel)
{
    for (uint32_t rest = twin->description.header->divisors; rest; rest &= rest - 1) {
        cl_uint index = (cl_uint)__builtin_ctz(rest);
        uint64_t value = 0;
        size_t size = index < kernel->signature->count ? signature_type(kernel->signature, index)->size : 0;
        if (size > sizeof value || !size || !kernel_load_value(kernel, index, 0, size, &value) || !value)
            return true;
    }
    return false;
}

/* A pointer into SVM may be misaligned. */
static bool is_allowed(const struct access *access)
{
    return access->memory->object.kind == OBJECT_MEMORY &&
           (access->is_never_written || !(access->memory->flags & CL_MEM_READ_ONLY));
}

/* Without a twin, all of a buffer counts as written if the kernel may write any of it. */
static bool needs_shadow(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    const struct region *written = footprint->writes.regions;
    if (!has_unwritten_bytes(access->memory->root))
        return false;
    return footprint->reads.count || footprint->writes.count > 1 ||
           (footprint->writes.count &&
            !(written->certain.is_exact && box_is_range(&written->box) && written->box.width == access->memory->size));
}

bool is_proven_safe(const struct twin *twin, const struct command *command, const struct launch *launch)
{
    const struct twin_header *header = twin->description.header;
    if (header->beyond_proof || !command->footprint || !command->footprint->stays_inside ||
        has_zero_divisor(twin, launch->kernel))
        return false;
    bool checks_races = twin_find_input(twin, TWIN_INPUT_RACE_CELLS, 0);
    FOR_EACH_ACCESS (access, command) {
        if (!access->parameter || !is_allowed(access) || needs_shadow(command, access) ||
            (checks_races && !access->is_never_written && !is_unshared(command, access)))
            return false;
    }
    return true;
}
