#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "instrument/memory.h"
#include "validate/api/memory_flags.h"
#include "validate/sync/map.h"

static cl_int CL_API_CALL enqueue_read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                              size_t size, void *ptr, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueReadBuffer), queue, blocking, WAIT_ARGUMENTS);
    command_uses_buffer(&command, "buffer", buffer, box_of_range(offset, size), USE_READ);
    command_uses_pointer(&command, "ptr", ptr, box_of_range(0, size), USE_WRITE);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueReadBuffer, queue, buffer, blocking, offset, size, ptr, num_waits, waits,
            command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                               size_t size, const void *ptr, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueWriteBuffer), queue, blocking, WAIT_ARGUMENTS);
    command_uses_buffer(&command, "buffer", buffer, box_of_range(offset, size), USE_WRITE);
    command_uses_pointer(&command, "ptr", ptr, box_of_range(0, size), USE_READ);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, ptr, num_waits, waits,
            command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_copy_buffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                                              size_t src_offset, size_t dst_offset, size_t size, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueCopyBuffer), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.kind = COMMAND_COPY;
    command_uses_buffer(&command, "src_buffer", src_buffer, box_of_range(src_offset, size), USE_READ);
    command_uses_buffer(&command, "dst_buffer", dst_buffer, box_of_range(dst_offset, size), USE_WRITE);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueCopyBuffer, queue, src_buffer, dst_buffer, src_offset, dst_offset, size, num_waits,
            waits, command.event);
    return command_record(&command);
}

/* Reading and writing a rectangle differ only in direction. */
#define TRANSFER_RECTANGLE(name, function, pointer_type, buffer_use, host_use)                                         \
    static cl_int CL_API_CALL name(cl_command_queue queue, cl_mem buffer, cl_bool blocking,                            \
                                   const size_t *buffer_origin, const size_t *host_origin, const size_t *region,       \
                                   size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,          \
                                   size_t host_slice_pitch, pointer_type ptr, WAIT_PARAMETERS)                         \
    {                                                                                                                  \
        struct command command;                                                                                        \
        struct rectangle in_buffer = {buffer_origin, region, buffer_row_pitch, buffer_slice_pitch};                    \
        struct rectangle on_host = {host_origin, region, host_row_pitch, host_slice_pitch};                            \
        command_begin(&command, CALL(function), queue, blocking, WAIT_ARGUMENTS);                                      \
        command_uses_buffer(&command, "buffer", buffer, check_rectangle(&command, "buffer_", &in_buffer), buffer_use); \
        command_uses_pointer(&command, "ptr", ptr, check_rectangle(&command, "host_", &on_host), host_use);            \
        command_validate(&command);                                                                                    \
        FORWARD(&command.call, function, queue, buffer, blocking, buffer_origin, host_origin, region,                  \
                buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr, num_waits, waits,         \
                command.event);                                                                                        \
        return command_record(&command);                                                                               \
    }

TRANSFER_RECTANGLE(enqueue_read_buffer_rect, clEnqueueReadBufferRect, void *, USE_READ, USE_WRITE)
TRANSFER_RECTANGLE(enqueue_write_buffer_rect, clEnqueueWriteBufferRect, const void *, USE_WRITE, USE_READ)

static cl_int CL_API_CALL enqueue_copy_buffer_rect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                                                   const size_t *src_origin, const size_t *dst_origin,
                                                   const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                                                   size_t dst_row_pitch, size_t dst_slice_pitch, WAIT_PARAMETERS)
{
    struct command command;
    struct rectangle source = {src_origin, region, src_row_pitch, src_slice_pitch};
    struct rectangle destination = {dst_origin, region, dst_row_pitch, dst_slice_pitch};
    command_begin(&command, CALL(clEnqueueCopyBufferRect), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.kind = COMMAND_COPY;
    command_uses_buffer(&command, "src_buffer", src_buffer, check_rectangle(&command, "src_", &source), USE_READ);
    command_uses_buffer(&command, "dst_buffer", dst_buffer, check_rectangle(&command, "dst_", &destination), USE_WRITE);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueCopyBufferRect, queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
            src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch, num_waits, waits, command.event);
    bool pitches_differ = src_row_pitch != dst_row_pitch || src_slice_pitch != dst_slice_pitch;
    if (src_buffer == dst_buffer && pitches_differ && call_failed_with(&command.call, CL_INVALID_VALUE))
        REPORT(&command.call, RULE_PARAM_PITCH,
               "a copy within one buffer needs the same pitches on both sides, not %zu and "
               "%zu against %zu and %zu",
               src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                              size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueFillBuffer), queue, CL_FALSE, WAIT_ARGUMENTS);
    command_uses_buffer(&command, "buffer", buffer, box_of_range(offset, size), USE_WRITE);
    check_fill_pattern(&command.call, pattern, pattern_size, offset, size);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size, num_waits, waits,
            command.event);
    return command_record(&command);
}

static void *CL_API_CALL enqueue_map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                            cl_map_flags map_flags, size_t offset, size_t size, WAIT_PARAMETERS,
                                            cl_int *errcode_ret)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueMapBuffer), queue, blocking, WAIT_ARGUMENTS);
    enum use use = command_maps(&command, map_flags);
    check_host_may_map(&command.call, command_uses_buffer(&command, "buffer", buffer, box_of_range(offset, size), use),
                       map_flags);
    command_validate(&command);
    void *pointer = FORWARD_CREATE(&command.call, clEnqueueMapBuffer, queue, buffer, blocking, map_flags, offset, size,
                                   num_waits, waits, command.event);
    if (command.call.status == CL_SUCCESS)
        record_mapping(&command, pointer, box_of_range(0, size));
    return command_record_pointer(&command, errcode_ret);
}

static cl_int CL_API_CALL enqueue_unmap(cl_command_queue queue, cl_mem memobj, void *mapped_ptr, WAIT_PARAMETERS)
{
    struct command command;
    struct mapping mapping;
    command_begin(&command, CALL(clEnqueueUnmapMemObject), queue, CL_FALSE, WAIT_ARGUMENTS);
    struct memory *memory = CHECK(&command.call, memobj);
    bool was_mapped = command_unmaps(&command, memory, mapped_ptr, &mapping);
    command_validate(&command);
    if (FORWARD(&command.call, clEnqueueUnmapMemObject, queue, memobj, mapped_ptr, num_waits, waits, command.event) &&
        was_mapped)
        mapping_add(memory->root, &mapping);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_migrate(cl_command_queue queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                          cl_mem_migration_flags migration, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueMigrateMemObjects), queue, CL_FALSE, WAIT_ARGUMENTS);
    bool has_objects = check_memory_list(&command.call, num_mem_objects, mem_objects, true);
    check_migration_flags(&command.call, migration);
    command_validate(&command);
    if (has_objects && command.is_issued)
        migration = instrument_migration(&command, num_mem_objects, mem_objects, migration);
    FORWARD(&command.call, clEnqueueMigrateMemObjects, queue, num_mem_objects, mem_objects, migration, num_waits, waits,
            command.event);
    return command_record(&command);
}

void install_buffer_commands(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = enqueue_read_buffer;
    table->clEnqueueWriteBuffer = enqueue_write_buffer;
    table->clEnqueueCopyBuffer = enqueue_copy_buffer;
    table->clEnqueueReadBufferRect = enqueue_read_buffer_rect;
    table->clEnqueueWriteBufferRect = enqueue_write_buffer_rect;
    table->clEnqueueCopyBufferRect = enqueue_copy_buffer_rect;
    table->clEnqueueFillBuffer = enqueue_fill_buffer;
    table->clEnqueueMapBuffer = enqueue_map_buffer;
    table->clEnqueueUnmapMemObject = enqueue_unmap;
    table->clEnqueueMigrateMemObjects = enqueue_migrate;
}
