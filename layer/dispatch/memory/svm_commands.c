/* The commands on SVM and USM. */
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "dispatch/extensions.h"
#include "dispatch/query.h"
#include "report/config/options.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"
#include "validate/sync/map.h"

static cl_int record(struct command *command)
{
    explain_unsupported(&command->call, "SVM");
    return command_record(command);
}

#define ENQUEUE_COPY(name, function, forward)                                                                       \
    static cl_int CL_API_CALL name(cl_command_queue queue, cl_bool blocking, void *dst_ptr, const void *src_ptr,    \
                                   size_t size, WAIT_PARAMETERS)                                                    \
    {                                                                                                               \
        struct command command;                                                                                     \
        command_begin(&command, CALL(function), queue, blocking, WAIT_ARGUMENTS);                                   \
        command.kind = COMMAND_COPY;                                                                                \
        command_uses_pointer(&command, "src_ptr", src_ptr, box_of_range(0, size), USE_READ);                        \
        command_uses_pointer(&command, "dst_ptr", dst_ptr, box_of_range(0, size), USE_WRITE);                       \
        command_validate(&command);                                                                                 \
        forward(&command.call, function, queue, blocking, dst_ptr, src_ptr, size, num_waits, waits, command.event); \
        return record(&command);                                                                                    \
    }

ENQUEUE_COPY(enqueue_svm_memcpy, clEnqueueSVMMemcpy, FORWARD)
ENQUEUE_COPY(wrap_clEnqueueMemcpyINTEL, clEnqueueMemcpyINTEL, FORWARD_EXTENSION)

#define ENQUEUE_FILL(name, function, forward)                                                                       \
    static cl_int CL_API_CALL name(cl_command_queue queue, void *svm_ptr, const void *pattern, size_t pattern_size, \
                                   size_t size, WAIT_PARAMETERS)                                                    \
    {                                                                                                               \
        struct command command;                                                                                     \
        command_begin(&command, CALL(function), queue, CL_FALSE, WAIT_ARGUMENTS);                                   \
        command_uses_svm(&command, svm_ptr, size, USE_WRITE);                                                       \
        check_fill_pattern(&command.call, pattern, pattern_size, (uintptr_t)svm_ptr, size);                         \
        command_validate(&command);                                                                                 \
        forward(&command.call, function, queue, svm_ptr, pattern, pattern_size, size, num_waits, waits,             \
                command.event);                                                                                     \
        return record(&command);                                                                                    \
    }

ENQUEUE_FILL(enqueue_svm_fill, clEnqueueSVMMemFill, FORWARD)
ENQUEUE_FILL(wrap_clEnqueueMemFillINTEL, clEnqueueMemFillINTEL, FORWARD_EXTENSION)

static cl_int CL_API_CALL enqueue_svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags map_flags,
                                          void *svm_ptr, size_t size, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueSVMMap), queue, blocking, WAIT_ARGUMENTS);
    struct memory *allocation = command_uses_svm(&command, svm_ptr, size, command_maps(&command, map_flags));
    command_validate(&command);
    FORWARD(&command.call, clEnqueueSVMMap, queue, blocking, map_flags, svm_ptr, size, num_waits, waits, command.event);
    if (command.call.status == CL_SUCCESS && allocation)
        record_mapping(&command, svm_ptr, box_of_range(0, size));
    return record(&command);
}

static cl_int CL_API_CALL enqueue_svm_unmap(cl_command_queue queue, void *svm_ptr, WAIT_PARAMETERS)
{
    struct command command;
    struct mapping mapping;
    command_begin(&command, CALL(clEnqueueSVMUnmap), queue, CL_FALSE, WAIT_ARGUMENTS);
    struct memory *allocation = check_svm_pointer(&command.call, svm_ptr);
    bool was_mapped = command_unmaps(&command, allocation, svm_ptr, &mapping);
    command_validate(&command);
    if (FORWARD(&command.call, clEnqueueSVMUnmap, queue, svm_ptr, num_waits, waits, command.event) && was_mapped)
        mapping_add(allocation, &mapping);
    return record(&command);
}

static cl_int CL_API_CALL enqueue_svm_migrate(cl_command_queue queue, cl_uint num_svm_pointers,
                                              const void **svm_pointers, const size_t *sizes,
                                              cl_mem_migration_flags migration, WAIT_PARAMETERS)
{
    struct command command;
    struct call *call = &command.call;
    command_begin(&command, CALL(clEnqueueSVMMigrateMem), queue, CL_FALSE, WAIT_ARGUMENTS);
    bool are_readable =
        check_list(call, "svm_pointers", svm_pointers, num_svm_pointers, sizeof(void *), LIST_REQUIRED) &&
        (!sizes || check_array(call, "sizes", sizes, num_svm_pointers, sizeof *sizes));
    for (cl_uint i = 0; are_readable && i < num_svm_pointers; i++)
        check_svm_range(call, svm_pointers[i], sizes ? sizes[i] : 0);
    check_migration_flags(call, migration);
    if (options.features.guard_zones) /* or the guard zones might be discarded too */
        migration &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    command_validate(&command);
    FORWARD(call, clEnqueueSVMMigrateMem, queue, num_svm_pointers, svm_pointers, sizes, migration, num_waits, waits,
            command.event);
    return record(&command);
}

static cl_int CL_API_CALL wrap_clEnqueueMemsetINTEL(cl_command_queue queue, void *dst_ptr, cl_int value, size_t size,
                                                    WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueMemsetINTEL), queue, CL_FALSE, WAIT_ARGUMENTS);
    command_uses_svm(&command, dst_ptr, size, USE_WRITE);
    command_validate(&command);
    FORWARD_EXTENSION(&command.call, clEnqueueMemsetINTEL, queue, dst_ptr, value, size, num_waits, waits,
                      command.event);
    return record(&command);
}

#define ENQUEUE_HINT(function, hint_type)                                                                           \
    static cl_int CL_API_CALL wrap_##function(cl_command_queue queue, const void *ptr, size_t size, hint_type hint, \
                                              WAIT_PARAMETERS)                                                      \
    {                                                                                                               \
        struct command command;                                                                                     \
        command_begin(&command, CALL(function), queue, CL_FALSE, WAIT_ARGUMENTS);                                   \
        check_svm_range(&command.call, ptr, size);                                                                  \
        command_validate(&command);                                                                                 \
        FORWARD_EXTENSION(&command.call, function, queue, ptr, size, hint, num_waits, waits, command.event);        \
        return record(&command);                                                                                    \
    }

ENQUEUE_HINT(clEnqueueMemAdviseINTEL, cl_uint)
ENQUEUE_HINT(clEnqueueMigrateMemINTEL, cl_mem_migration_flags)

/* Any pointer may be asked about. */
static cl_int CL_API_CALL wrap_clGetMemAllocInfoINTEL(cl_context context, const void *ptr, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetMemAllocInfoINTEL);
    CHECK(&call, context);
    FORWARD_EXTENSION_QUERY(&call, clGetMemAllocInfoINTEL, context, ptr);
    return call_end(&call);
}

void install_svm_commands(cl_icd_dispatch *table)
{
    table->clEnqueueSVMMemcpy = enqueue_svm_memcpy;
    table->clEnqueueSVMMemFill = enqueue_svm_fill;
    table->clEnqueueSVMMap = enqueue_svm_map;
    table->clEnqueueSVMUnmap = enqueue_svm_unmap;
    table->clEnqueueSVMMigrateMem = enqueue_svm_migrate;
    WRAP(clGetMemAllocInfoINTEL);
    WRAP(clEnqueueMemcpyINTEL);
    WRAP(clEnqueueMemFillINTEL);
    WRAP(clEnqueueMemsetINTEL);
    WRAP(clEnqueueMemAdviseINTEL);
    WRAP(clEnqueueMigrateMemINTEL);
}
