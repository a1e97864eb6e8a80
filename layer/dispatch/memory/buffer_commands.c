/* The commands on buffers, and those on any memory object. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "instrument/memory.h"
#include "validate/api/memory_flags.h"
#include "validate/host/memory.h"
#include "validate/sync/map.h"

void enqueue_read_buffer(struct command *command, struct memory *buffer, size_t offset, size_t size, void *ptr)
{
    command_uses_buffer(command, buffer, box_of_range(offset, size), USE_READ);
    command_uses_pointer(command, "ptr", ptr, box_of_range(0, size), USE_WRITE);
    command_submit(command);
}

void enqueue_write_buffer(struct command *command, struct memory *buffer, size_t offset, size_t size, const void *ptr)
{
    command_uses_buffer(command, buffer, box_of_range(offset, size), USE_WRITE);
    command_uses_pointer(command, "ptr", ptr, box_of_range(0, size), USE_READ);
    command_submit(command);
}

void enqueue_copy_buffer(struct command *command, struct memory *source, struct memory *destination,
                         size_t source_offset, size_t destination_offset, size_t size)
{
    command->kind = COMMAND_COPY;
    command_uses_buffer(command, source, box_of_range(source_offset, size), USE_READ);
    command_uses_buffer(command, destination, box_of_range(destination_offset, size), USE_WRITE);
    command_submit(command);
}

void enqueue_fill_buffer(struct command *command, struct memory *buffer, const void *pattern, size_t pattern_size,
                         size_t offset, size_t size)
{
    command_uses_buffer(command, buffer, box_of_range(offset, size), USE_WRITE);
    check_fill_pattern(&command->call, pattern, pattern_size, offset, size);
    if (!command->call.is_invalid && !command->call.error_count)
        command->content = content_of_pattern(&command->call, pattern, pattern_size);
    command_submit(command);
}

/* `use` is what the command does with the buffer. */
void enqueue_transfer_rectangle(struct command *command, struct memory *buffer, enum use use, const void *ptr,
                                const struct rectangle *in_buffer, const struct rectangle *on_host)
{
    command_uses_buffer(command, buffer, check_rectangle(command, "buffer_", in_buffer), use);
    command_uses_pointer(command, "ptr", ptr, check_rectangle(command, "host_", on_host), use_of_other_side(use));
    command_submit(command);
}

void enqueue_copy_rectangle(struct command *command, struct memory *source, struct memory *destination,
                            const struct rectangle *from, const struct rectangle *to)
{
    command->kind = COMMAND_COPY;
    command_uses_buffer(command, source, check_rectangle(command, "src_", from), USE_READ);
    command_uses_buffer(command, destination, check_rectangle(command, "dst_", to), USE_WRITE);
    command_submit(command);
    bool pitches_differ = from->row_pitch != to->row_pitch || from->slice_pitch != to->slice_pitch;
    if (source && source == destination && pitches_differ && call_failed_with(&command->call, CL_INVALID_VALUE))
        REPORT(&command->call, RULE_PARAM_PITCH,
               "a copy within one buffer needs the same pitches on both sides, not %zu and %zu against %zu and %zu",
               from->row_pitch, from->slice_pitch, to->row_pitch, to->slice_pitch);
}

void enqueue_map_buffer(struct command *command, struct memory *buffer, cl_map_flags flags, size_t offset, size_t size)
{
    command_uses_buffer(command, buffer, box_of_range(offset, size), command_maps(command, flags));
    check_host_may_map(&command->call, buffer, flags);
    if (command_submit(command) == CL_SUCCESS)
        record_mapping(command, command->call.result, box_of_range(0, size));
}

void enqueue_unmap(struct command *command, struct memory *memory, void *pointer)
{
    struct mapping mapping;
    bool was_mapped = command_unmaps(command, memory, pointer, &mapping);
    if (command_submit(command) != CL_SUCCESS && was_mapped)
        mapping_add(memory->root, &mapping);
}

void enqueue_migrate(struct command *command, cl_uint count, const cl_mem *handles, cl_mem_migration_flags flags)
{
    struct call *call = &command->call;
    bool has_objects = check_memory_list(call, count, handles, true);
    check_migration_flags(call, flags);
    command_validate(command);
    struct sent_arguments sent = copy_arguments(call);
    if (has_objects && command->is_issued)
        SENT(&sent, MIGRATION_FLAGS) = instrument_migration(command, count, handles, flags);
    forward_with(call, &sent);
}
