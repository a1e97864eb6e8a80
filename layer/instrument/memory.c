/* Passes the life of memory on to the guards and to poison=1. */
#include "instrument/memory.h"

#include "instrument/commands.h"
#include "instrument/guard/memory_info.h"
#include "instrument/guard/padding.h"
#include "instrument/guard/placement.h"
#include "instrument/guard/poison.h"
#include "instrument/twin/races/cells.h"
#include "instrument/twin/shadow_budget.h"
#include "instrument/twin/unwritten/shadow.h"
#include "instrument/twin/unwritten/writes.h"
#include "report/config/options.h"

bool instrument_create_buffer(struct allocation *allocation, struct call *call, const cl_mem_properties *properties,
                              cl_mem_flags flags, size_t size, const void *contents)
{
    if (options.features.guard_zones)
        allocation->guard = pad_buffer(call, properties, flags, size, contents);
    return allocation->guard;
}

bool instrument_create_svm(struct allocation *allocation, struct call *call, cl_svm_mem_flags flags, size_t size,
                           cl_uint alignment)
{
    if (options.features.guard_zones)
        allocation->guard = pad_svm(call, flags, size, alignment);
    return allocation->guard;
}

void instrument_fill_buffer(struct allocation *allocation, struct call *call, cl_mem_flags flags, size_t size)
{
    if (options.poison && !allocation->guard) /* a padded one was filled when it was made */
        allocation->guard = poison_buffer(call, flags, size);
}

void instrument_fill_image(struct allocation *allocation, struct call *call, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *shape)
{
    if (options.poison)
        allocation->guard = poison_image(call, flags, format, shape);
}

void instrument_fill_svm(const struct call *call, cl_svm_mem_flags flags, size_t size)
{
    if (options.poison)
        poison_svm(call, flags, size);
}

static void free_shadows(struct queue *queue, void *unused)
{
    (void)unused;
    race_cells_trim(queue);
}

void instrument_new_memory(struct memory *memory, const struct allocation *allocation)
{
    /* Drivers claim a buffer's memory at its first use, so there is still time to make room. */
    if (memory && options.features.kernel_twins && memory->root == memory && !shadow_budget_count(memory)) {
        context_visit_queues(memory->object.context, SIZE_MAX, free_shadows, NULL);
        shadows_trim(memory->object.context);
    }
    if (memory && options.features.kernel_twins)
        start_shadow(memory);
    if (memory && allocation->guard)
        guard_attach(allocation->guard, memory);
    if (memory && options.features.guard_zones && !memory_is_image(memory) && !instrument_is_padded(memory))
        note_unpadded(memory);
}

bool instrument_is_padded(const struct memory *memory)
{
    const struct guard *guard = guard_of(memory);
    return guard && guard->zone_size;
}

cl_mem instrument_real_buffer(const struct memory *memory, cl_mem handle)
{
    return memory ? real_buffer(memory, handle) : handle;
}

cl_buffer_region instrument_real_region(const struct memory *parent, cl_buffer_region region)
{
    return prepare_sub_buffer(parent, region);
}

/* Such a driver's buffers have no zone before them, so the outer buffer starts with the same bytes. */
cl_mem instrument_buffer_for_image(const struct memory *buffer, cl_mem handle)
{
    const struct guard *guard = buffer ? guard_of(buffer) : NULL;
    bool needs_outer = guard && guard->outer && guard->context->platform->quirks.misplaces_images_of_sub_buffers;
    return needs_outer ? guard->outer : handle;
}

cl_mem instrument_memory_to_ask(const struct memory *memory, cl_mem handle, cl_mem_info name)
{
    return memory && is_asked_of_outer_buffer(name) ? real_buffer(memory, handle) : handle;
}

void instrument_correct_memory_info(const struct memory *memory, cl_mem_info name, void *value)
{
    if (memory && value && guard_of(memory->root))
        correct_memory_info(memory, name, value);
}

cl_mem_migration_flags instrument_migration(const struct command *command, cl_uint count, const cl_mem *objects,
                                            cl_mem_migration_flags flags)
{
    return options.features.guard_zones ? place_migrated_buffers(command, count, objects, flags) : flags;
}

static void collect_checks(struct queue *queue, void *unused)
{
    (void)unused;
    if (object_try_add_dependent(&queue->object)) {
        instrument_after_poll(queue);
        object_remove_dependent(&queue->object);
    }
}

bool instrument_free_svm(struct memory *allocation)
{
    if (!allocation || !instrument_is_padded(allocation))
        return false;
    if (guard_of(allocation)->holds > 1)
        context_visit_queues(allocation->object.context, SIZE_MAX, collect_checks, NULL);
    return true;
}

void *instrument_enqueue_free_svm(struct memory *allocation)
{
    struct guard *guard = guard_of(allocation);
    char *block = guard ? atomic_exchange(&guard->svm_block, NULL) : NULL;
    return block ? block : LOAD(allocation->object.handle);
}
