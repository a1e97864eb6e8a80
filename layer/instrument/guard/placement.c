/* Moves outer buffers to the device, and keeps migrations from spoiling the zones. */
#include "instrument/guard/placement.h"

#include "driver/driver.h"
#include "instrument/guard/guard.h"
#include "objects/registry.h"

static void place_outer_buffer(const struct command *command, struct guard *guard)
{
    if (!guard->context->platform->quirks.detaches_sub_buffers || LOAD(guard->is_placed) ||
        guard_spans_devices(guard) || guard->context != command->queue->object.context ||
        moment_is_blocked(&command->moment))
        return;
    STORE(guard->is_placed, true);
    driver.clEnqueueMigrateMemObjects(LOAD(command->queue->object.handle), 1, &guard->outer, 0, 0, NULL, NULL);
}

static struct guard *guard_with_outer(const struct memory *memory)
{
    struct guard *guard = guard_of(memory->root);
    return guard && guard->outer ? guard : NULL;
}

void place_accessed_buffers(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct guard *guard = guard_with_outer(access->memory);
        if (guard)
            place_outer_buffer(command, guard);
    }
}

cl_mem_migration_flags place_migrated_buffers(const struct command *command, cl_uint count, const cl_mem *objects,
                                              cl_mem_migration_flags flags)
{
    for (cl_uint i = 0; i < count; i++) {
        const struct object *object = registry_find(objects[i]);
        bool is_memory = object && object->kind == OBJECT_MEMORY && object_is_referenced(object);
        struct guard *guard = is_memory ? guard_with_outer((const struct memory *)object) : NULL;
        if (!guard)
            continue;
        place_outer_buffer(command, guard);
        /* Both flags are hints. A driver that discards the contents may discard the zones with them. */
        flags &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        if (guard->context->platform->quirks.detaches_sub_buffers)
            flags &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_HOST;
    }
    return flags;
}
